import CofferMedia

/// The type and size of a picture or a film as browsers get it. If a picture has to be converted, this
/// waits for that, and reports progress. A film is as it was stored; see ``GetPlayback``.
package struct GetPreview: VaultRequest, WireRequest {
  package static let name = "media.preview"
  package static let policy = Policy.use

  private let path: ItemPath

  package init(of path: ItemPath) { self.path = path }

  package func run(in vault: Vault) throws -> Preview {
    try Previewer.of(path, in: vault) { previewer in
      if let conversion = try previewer.conversion() {
        return Preview(mimeType: MediaFormat.jpeg.mimeType, size: conversion.size)
      }
      // Browsers play a QuickTime film only if it is called MP4.
      let format = previewer.facts.format == .quickTime ? .mp4 : previewer.facts.format
      return Preview(mimeType: format.mimeType, size: previewer.file.stream.size)
    }
  }
}
