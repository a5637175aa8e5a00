import CofferMedia

/// The type and size of a picture or a film as browsers get it. If it has to be converted, this waits
/// for that, and reports progress.
package struct GetPreview: VaultRequest, WireRequest {
  package static let name = "media.preview"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(of path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Preview {
    try Previewer(vault: vault).withPreview(of: path) { file, format, conversion in
      // Browsers play a QuickTime film only if it is called MP4.
      let shown: MediaFormat =
        conversion == nil && format != .quickTime ? format : format.kind == .film ? .mp4 : .jpeg
      return Preview(mimeType: shown.mimeType, size: conversion?.size ?? file.stream.size)
    }
  }
}
