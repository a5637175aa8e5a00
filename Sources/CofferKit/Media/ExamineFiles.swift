import CofferCatalog

/// Reads the facts and makes the thumbnails of files that have just been stored.
package struct ExamineFiles: VaultRequest, WireRequest {
  package static let name = "media.examine-files"
  package static let policy = Policy.use

  private let ids: [ItemPath]

  package init(_ ids: [ItemPath]) { self.ids = ids }

  package func run(in vault: Vault) throws {
    var discreet = vault
    // A notice names its file, and is for everybody.
    discreet.monitor.tell = { if !vault.catalog.hasLentKeys { vault.monitor.tell($0) } }
    try vault.catalog.holdingBlocks {
      try Thumbnailer(vault: discreet).examineStored(ids.compactMap(\.id))
    }
  }
}
