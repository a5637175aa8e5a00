import CofferCatalog

/// Examines the files in sight that have not been examined. It commits as it goes, and is quick when
/// there are none. The outcome counts the thumbnails, and names the files that could not be decoded.
package struct MakeThumbnails: VaultRequest, WireRequest {
  package static let name = "media.examine"
  package static let policy = Policy.use

  /// Whether to include those that were found to be no picture or film.
  private let again: Bool

  package init(again: Bool) { self.again = again }

  package func run(in vault: Vault) throws -> Outcome {
    try vault.catalog.holdingBlocks {
      try Thumbnailer(vault: vault).examine(again: again) { tree in
        tree.entries.values.filter { $0.type == .file }
      }
    }
  }
}
