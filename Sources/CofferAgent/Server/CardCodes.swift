import CofferCrypto
import CofferKit
import CofferSystem
import Synchronization

/// Cards' security codes that are in the agent's memory alone. Each shows in place of the card's
/// `code` field, and the vault never learns of it.
final class CardCodes: Sendable {
  static let sizeLimit = 32

  /// By the card's id.
  private let codes = Mutex<[String: SecretBytes]>([:])

  var isEmpty: Bool { codes.withLock { $0.isEmpty } }

  func hold(_ code: Name, for path: ItemPath, in vault: Vault) throws -> Item {
    let card = try vault.item(at: path)
    guard card.type == .card else { throw CofferError.notACardCode }
    guard (1...Self.sizeLimit).contains(code.bytes.count) else {
      throw CofferError(
        .invalid, "A security code has 1 to \(Self.sizeLimit) bytes. Check what was given.")
    }
    if card.fields.contains(FieldKind.code.name) {
      vault.monitor.notice(
        "The card has a saved code too. That stays in the store, and shows again after the lock.")
    }
    codes.withLock { $0[card.id] = SecretBytes(copying: code.bytes) }
    return card.listing(FieldKind.code)
  }

  /// The code that is held, if `field` means that.
  func value(of field: String?, in path: ItemPath, of vault: Vault) -> [UInt8]? {
    guard let (card, code) = held(for: path, in: vault), card.isCode(field) else { return nil }
    return code.withCopy { $0.map { $0 } }
  }

  func adding(to revision: Revision, reveal: Bool) -> Revision {
    guard let code = codes.withLock({ $0[revision.item.id] }) else { return revision }
    return revision.showing(.code, as: reveal ? code.withCopy { $0.map { $0 } } : nil)
  }

  /// Edits an item. Saving or removing a card's code ends the one that is held.
  func edit(_ path: ItemPath, _ changes: [Change], keeping: Keeping?, in vault: Vault) throws
    -> Item
  {
    guard let (card, _) = held(for: path, in: vault) else {
      return try vault.edit(path, changes, keeping: keeping)
    }
    let isSaved = card.fields.contains(FieldKind.code.name)
    var isReplaced = false
    let forVault = changes.filter { change in
      guard case .set(let field, let value) = change.action, card.isCode(field) else { return true }
      isReplaced = true
      return isSaved || value != nil
    }
    let edited = try vault.edit(path, forVault, keeping: keeping)
    guard isReplaced else { return edited.listing(.code) }
    codes.withLock { $0[card.id] = nil }
    return edited
  }

  /// Forgets the codes of cards that have left the vault, or gone to its trash.
  func dropThoseMissing(from vault: Vault) {
    for id in codes.withLock({ Array($0.keys) }) {
      do {
        if try vault.item(at: ItemPath(parsing: Array(id.utf8))).id == id { continue }
      } catch {
        guard CofferError(error).kind == .notFound else { continue }
      }
      codes.withLock { $0[id] = nil }
    }
  }

  func dropAll() { codes.withLock { $0 = [:] } }

  private func held(for path: ItemPath, in vault: Vault) -> (card: Item, code: SecretBytes)? {
    // Whatever is wrong with the path, the vault says so when it is asked next.
    guard !isEmpty, let card = try? vault.item(at: path) else { return nil }
    return codes.withLock { $0[card.id] }.map { (card, $0) }
  }
}
