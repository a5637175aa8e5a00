import CofferBlocks
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// What a session does.
enum Work {
  case read, logins, file, edit, trash, purge, compact, password, recovery, deviceOnly, fade
  /// Ends after the wrong password.
  case giveUp
  /// Makes the shown vault a hundred times the size of the hidden one.
  case fill
  /// Makes the hidden vault and fills it.
  case hide

  static let everyday: [Work] = [
    .read, .giveUp, .logins, .file, .edit, .trash, .purge, .compact, .password, .recovery,
    .deviceOnly, .fade,
  ]

  func perform(in vault: Vault, password: String, cell: Cell, _ dice: inout SeededGenerator) throws
  {
    let items = try vault.items(recursively: true).filter { $0.type != .folder }
    let choices = items.filter { $0.path != "Films/all" }
    let item = choices.isEmpty ? nil : choices[dice.number(below: choices.count)]
    switch self {
    case .giveUp: break
    case .hide: try hide(cell, in: vault, besides: items.count, &dice)
    case .fill: try vault.put(dice.bytes(100 * cell.hiddenBlocks * cell.blockSize), at: "Films/all")
    case .logins: try addLogins(1 + dice.number(below: 40), to: vault, &dice)
    case .file:
      try vault.put(
        dice.bytes(dice.number(below: 4 * cell.blockSize)), at: ItemPath("Files/\(dice.next())"))
    case .compact: try vault.compact()
    case .password: try vault.changePassword(to: Password(password + "+"))
    case .recovery:
      if try vault.perform(ListRecoveryPhrases()).isEmpty {
        try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
      }
    case .read: if let item, item.type == .file { try vault.read(item.path) { _ in } }
    case .edit: if let item { try vault.edit(item.path, [.addTag("\(dice.next())")]) }
    case .trash, .purge: if let item { try vault.remove([item.path], purging: self == .purge) }
    case .deviceOnly:
      if let item { _ = try vault.perform(EditItem(item.path, [], keeping: .deviceOnly)) }
    case .fade:
      let days = Int64(1 + dice.number(below: 400))
      let deadline = vault.store.environment.clock.now.adding(seconds: days * 86_400)
      if let item { _ = try vault.perform(EditItem(item.path, [], keeping: .fading(deadline))) }
    }
  }

  /// Puts in what an earlier try has not.
  private func hide(_ cell: Cell, in vault: Vault, besides done: Int, _ dice: inout SeededGenerator)
    throws
  {
    switch cell.secret {
    case .logins(let count): if done == 0 { try addLogins(count, to: vault, &dice) }
    case .pictures:
      // Each is a little short of its blocks, for the tags that are added to it.
      let size = cell.pictureBlocks / 3 * cell.geometry.capacity - 256
      for number in done..<3 { try vault.put(dice.bytes(size), at: ItemPath("\(number)")) }
    }
  }

  private func addLogins(_ count: Int, to vault: Vault, _ dice: inout SeededGenerator) throws {
    try vault.perform(
      AddLogins(
        (0..<count).map { _ in
          let site = dice.bytes(6).hex
          return (
            ItemPath("Web/\(site)"),
            [.username("ann"), .secret(dice.bytes(10).hex), .addURL("https://\(site).example")]
          )
        }))
  }
}
