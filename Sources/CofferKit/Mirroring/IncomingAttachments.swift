import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// The attachments that a mirror brings. They are stored outside the catalog's lock, so an intake first
/// only finds out which it needs, and then runs again.
final class IncomingAttachments {
  /// An attachment is not stored yet.
  struct Wanted: Error {}

  private struct Key: Hashable {
    let node: Identifier
    let content: IncomingItem.Content
  }

  private var wanted: [Key: KeePassDocument] = [:]
  /// All that any run has wanted. One that fails gives up what was stored for it.
  private var needed: [Key: KeePassDocument] = [:]
  private var stored: [Key: StoredFile] = [:]
  /// Those that the last run has put into records.
  var used: [StoredFile] = []

  var isLacking: Bool { !wanted.isEmpty }

  func files(for setting: Setting, of node: KeePassNode) throws
    -> [IncomingItem.Content: StoredFile]
  {
    guard case .file(let content, _) = setting else { return [:] }
    guard let file = stored[Key(node: node.uuid, content: content)] else { throw Wanted() }
    used.append(file)
    return [content: file]
  }

  func want(_ content: IncomingItem.Content, of node: KeePassNode, in document: KeePassDocument) {
    let key = Key(node: node.uuid, content: content)
    if stored[key] == nil { wanted[key] = document }
  }

  func store(with writer: ContentWriter, at now: Instant) throws {
    needed.merge(wanted) { first, _ in first }
    wanted = [:]
    try writer.requireRoom(for: needed.keys.reduce(0) { $0 + $1.content.size })
    for (key, document) in needed {
      stored[key] = try writer.take(
        date: now, for: .shared, from: document.bytes(of: key.content).read)
    }
    // A later state of the same entry is compared with them.
    try writer.finish()
  }
}
