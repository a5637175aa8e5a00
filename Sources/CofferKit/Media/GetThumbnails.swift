import CofferCatalog
import CofferCrypto

/// For each id, an upright JPEG of at most `MediaJob.thumbnailSide` pixels a side. Nil where there
/// is no such item in sight, or its thumbnail is missing or damaged. Items in the trash have theirs.
package struct GetThumbnails: VaultRequest, WireRequest {
  package static let name = "media.thumbnails"
  package static let policy = Policy.use

  private let ids: [String]

  package init(of ids: [String]) { self.ids = ids }

  package func run(in vault: Vault) throws -> [[UInt8]?] {
    guard ids.count <= Self.limit else {
      throw CofferError(
        .invalid, "That is more than \(Self.limit) thumbnails. Ask for them in parts."
      )
    }
    return try vault.catalog.holdingBlocks {
      let entries = try vault.catalog.read { snapshot in
        ids.map { Identifier(hex: $0.utf8).flatMap { snapshot.tree.entries[$0] } }
      }
      let reader = vault.catalog.reader()
      return try entries.map { entry in
        try vault.monitor.cancellation.check()
        guard let entry, entry.shot != nil else { return nil }
        return try reader.thumbnail(of: vault.storage.open(entry).file(attachment: nil, at: .top))
      }
    }
  }

  /// The most that one request gives.
  package static let limit = 1000
}
