import CofferCatalog
import CofferLedger

/// Makes a copy of a picture or a film without its position, for ``ReadCopy``. The reply is nil for any
/// other file.
package struct PrepareCopy: VaultRequest, WireRequest {
  package struct Prepared: Equatable, Codable, Sendable {
    package let size: Int
    /// What to add to its name, if it is not of its original's format.
    package let ending: String?

    /// As it is served: to be saved, and not to be shown.
    package var download: Preview { Preview(mimeType: "application/octet-stream", size: size) }
  }

  package static let name = "file.prepare-copy"
  package static let policy = Policy.use

  private let path: ItemPath
  private let attachment: Name?

  package init(of path: ItemPath, attachment: Name? = nil) {
    (self.path, self.attachment) = (path, attachment)
  }

  package func run(in vault: Vault) throws -> Prepared? {
    try waitingCopy(in: vault).map { Prepared(size: $0.copy.size, ending: $0.copy.ending) }
  }

  /// It is made unless it is waiting. Either way the item is looked up, so it must be within reach.
  func waitingCopy(in vault: Vault) throws -> (copy: CleanCopy, source: WaitingCopies.Source)? {
    try vault.catalog.holdingBlocks {
      let entry = try vault.catalog.read { try $0.item(path) }
      let file = try vault.storage.open(entry).file(attachment: attachment, at: path)
      let source = WaitingCopies.Source(item: entry.id, content: file.stream.id)
      if let copy = vault.state.copies.copy(of: source) { return (copy, source) }
      let made = try LocationRemover(in: vault).copy(
        of: file, named: attachment ?? entry.title,
        at: vault.catalog.read { $0.tree.path(of: entry) },
        meter: Meter(vault.monitor, total: file.stream.size))
      guard let made else { return nil }
      vault.state.copies.hold(made, of: source)
      do { _ = try vault.catalog.read { try $0.item(path) } } catch {
        // Its folder has locked meanwhile.
        vault.state.copies.drop(source)
        throw error
      }
      return (made, source)
    }
  }
}
