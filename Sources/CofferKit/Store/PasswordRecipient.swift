import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The public half of the password's pair, kept so that a vault that a PIN or a finger has opened
/// can write archives for its password. It opens none.
struct PasswordRecipient: StoreState {
  static let label = "password-recipient"

  /// The header and the password that it comes from.
  private let header: String
  private let stamp: Identifier
  private let publicKey: [UInt8]

  /// That of the password which opens the vault now.
  static func current(of vault: Vault, in ledger: Ledger) throws -> RecoveryRecipient {
    if let atHand = try atHand(in: vault, ledger) { return atHand }
    guard let kept = try ledger.state(Self.self), kept.header == vault.keyed.header.id,
      kept.stamp == ledger.passwordStamp
    else {
      throw CofferError(
        .locked, "An archive is made for the vault's present password, which has not been given.",
        remedy: .unlockWithPasswordOnce)
    }
    return RecoveryRecipient(publicKey: kept.publicKey)
  }

  /// Keeps it, if the password has opened the vault and something else can too.
  static func keep(of vault: Vault, in transaction: inout Transaction) throws {
    guard let due = try due(in: vault, transaction.snapshot.shared) else { return }
    try transaction.setState(due)
  }

  /// The same for a PIN that an earlier release has set.
  static func catchUp(in vault: Vault) throws {
    guard try vault.catalog.read({ try due(in: vault, $0.shared) != nil }) else { return }
    try vault.catalog.write { try keep(of: vault, in: &$0) }
  }

  private static func due(in vault: Vault, _ ledger: Ledger) throws -> PasswordRecipient? {
    guard ledger.slots.contains(where: { $0.purpose != .password && $0.purpose != .recovery }),
      let recipient = try atHand(in: vault, ledger)
    else { return nil }
    let current = PasswordRecipient(
      header: vault.keyed.header.id, stamp: ledger.passwordStamp, publicKey: recipient.publicKey)
    return try current == ledger.state(Self.self) ? nil : current
  }

  private static func atHand(in vault: Vault, _ ledger: Ledger) throws -> RecoveryRecipient? {
    let opener = vault.opener
    return ledger.hasPasswordSlot(of: opener)
      ? try RecoveryKey(opener.master.archives).recipient : nil
  }
}

extension PasswordRecipient {
  init(from reader: inout ByteReader) throws {
    self.init(
      header: try reader.text(), stamp: try reader.value(), publicKey: Array(try reader.raw(32)))
  }

  func write(to writer: inout ByteWriter) {
    writer.values(header, stamp)
    writer.raw(publicKey)
  }
}

extension Ledger {
  /// Whether `keys` are those of a password that opens the vault in this store.
  func hasPasswordSlot(of keys: SlotKeys) -> Bool {
    slots.filter { $0.purpose == .password }.flatMap(\.copies).contains {
      keys.recognize($0) != nil
    }
  }
}
