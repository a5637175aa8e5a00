import CofferCatalog
import CofferLedger
import CofferSync
import CofferSystem

/// Stops keeping a mirror on this device. The file and the items both stay.
package struct RemoveMirror: VaultRequest, WireRequest {
  package static let name = "mirror.remove"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    /// Whether another device of the vault still keeps it.
    package let isKeptElsewhere: Bool
  }

  private let target: Name

  package init(_ target: Name) { self.target = target }

  package func run(in vault: Vault) throws -> Reply {
    let hasNews = (try? hasNews(in: vault)) == true
    let reply = try vault.catalog.write { transaction in
      let mirror = try transaction.snapshot.mirror(at: target)
      try transaction.remove(mirror)
      let share = mirror.share
      try transaction.end(share)
      return Reply(
        isKeptElsewhere: try transaction.snapshot.shared.shares.contains {
          $0.database == share.database
        })
    }
    if hasNews {
      vault.monitor.tell(
        "The file may have changes that Coffer has not taken in. They are in the file alone."
      )
    }
    return reply
  }

  /// They are not taken in, as the person may no longer trust whoever made them.
  private func hasNews(in vault: Vault) throws -> Bool {
    let mirror = try vault.catalog.read { try $0.mirror(at: target) }
    let file = try mirror.file(of: vault)
    let (own, neighbours) = try file.list()
    return try !mirror.untaken.isEmpty
      || neighbours.contains { $0.isCalledConflict && !mirror.seenCopies.contains($0.mark) }
      || own != nil && MirrorReading.digest(file.read(file.name)) != mirror.seenFile
  }
}
