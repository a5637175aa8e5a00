import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// The store's room, and its other vaults.
  static let hidingCalls: Calls = [
    "standing": { .string(try $0.vault.perform(GetStanding()).rawValue) },
    "room": { try $0.vault.perform(GetRoom(adding: $0.size("adding"))).json },
    // A first run needs it too, and has no visit.
    "roomSizes": { call in
      let store = try call.store.isVacant ? call.store : call.openStore
      let sizes = try RoomSizes(of: store, wanted: call.size("wanted"))
      return [
        "choices": .array(sizes.choices.map { ["size": .int($0.size), "hides": .int($0.hides)] }),
        "recommended": .int(sizes.recommended),
      ]
    },
    "setRoom": done { try $0.openStore.setRoom($0.number("room")) },
    "setDiscreet": done { try $0.watchedVault.perform(SetDiscreet($0.has("discreet"))) },
    "newVault": done { call in
      let vault = try call.openStore.addVault(password: call.password("new"))
      if !call.has("discreet") { try vault.perform(SetDiscreet(false)) }
    },
    "lastingCopies": { JSON(strings: try $0.vault.lastingCopies().map(\.forApp)) },
    "moveToVault": { try $0.moveToVault() },
    // What has been typed here cannot all be wiped, so this follows the use of another vault's password.
    "renew": done { $0.session.renew(for: try $0.vault) },
  ]
}

extension Call {
  /// Both vaults are opened in this process, so that the agent never meets the other.
  fileprivate func moveToVault() throws -> JSON {
    let source = try naming("This vault:", vaultByPassword)
    let other = try naming("The other vault:") {
      try consenting(to: session.watchedStore.unlock(with: password("other")))
    }
    let outcome = try source.perform(
      MoveToVault(
        ids, into: other, folderPassword: has("folderPassword") ? password("folderPassword") : nil))
    return ["moved": .int(outcome.done), "renamed": .int(outcome.renamed)]
  }

  private func naming(_ which: String, _ open: () throws -> Vault) throws -> Vault {
    do { return try open() } catch let error as CofferError where error.kind == .wrongPassword {
      throw error.introduced(by: which)
    }
  }
}

extension CofferError {
  /// What the page needs to ask about a write that would leave a discreet vault poorly hidden.
  var shortage: JSON? {
    guard case .outgrowsRoom(let percent, let wantedSize) = reason else { return nil }
    return ["percent": .int(percent), "wantedSize": .int(wantedSize)]
  }
}
