import CofferAgent
import CofferExchange
import CofferKit
import CofferLedger
import CofferSystem

extension App {
  /// The trash, with what this device alone keeps.
  static let trashCalls: Calls = [
    "remove": { .int(try $0.vault.remove($0.ids, recursively: true, purging: false)) },
    "trash": { call in
      let vault = try call.vaultForTrash()
      return [
        "items": JSON(try vault.trash(recursively: false)),
        "withheld": .bool(try vault.isTrashWithheld()),
      ]
    },
    // It takes the password alone: a PIN or a finger is no way round a folder's password.
    "proveForTrash": done { call in
      let (vault, store) = (try call.vault, call.session.watchedStore)
      let ticket = try store.ticket(for: call.password(), at: store.doors())
      try vault.prove(ticket)
      call.session.trashProof.hold(ticket)
    },
    "untrash": { call in
      let vault = try call.vaultForTrash()
      return JSON(
        try call.ids.map { try vault.restore($0, to: call.has("title") ? call.place : nil) })
    },
    "untrashKept": done { _ = try $0.vaultForTrash().restore(.top, to: nil) },
    "erase": { call in
      let (vault, id) = (try call.vaultForTrash(), try call.text("id"))
      // An item has the same id when it is live, and the page's list may be out of date.
      guard try vault.trash(recursively: true).contains(where: { $0.id == id }) else {
        throw try vault.isTrashWithheld()
          ? CofferError.passwordProofNeeded
          : CofferError(.notFound, "That is no longer in the trash, and nothing was erased.")
      }
      return .int(try vault.remove([ItemPath(id)], recursively: true, purging: true))
    },
    "emptyTrash": { call in
      let vault = try call.vaultForTrash()
      if try vault.isTrashWithheld() { throw CofferError.passwordProofNeeded }
      return .int(try vault.emptyTrash())
    },
  ]
}

extension Call {
  /// The vault, with a recent proof if there is one, and with the folders open that the call's
  /// `folderPassword` opens.
  fileprivate func vaultForTrash() throws -> AgentClient {
    let vault = try watchedVault
    if let ticket = session.trashProof.ticket {
      do { try vault.prove(ticket) } catch let error as CofferError
        where error.kind == .wrongPassword
      {
        // The password has been changed since.
        session.trashProof.drop()
      }
    }
    return try has("folderPassword")
      ? vault.opening(foldersWith: password("folderPassword")) : vault
  }
}
