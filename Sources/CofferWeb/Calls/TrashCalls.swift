import CofferAgent
import CofferExchange
import CofferKit
import CofferLedger
import CofferSystem

extension Call {
  /// The trash, with what this device alone keeps.
  static let trashCalls: Calls = [
    "remove": {
      .int(try $0.vault.perform(RemoveItems($0.ids, recursively: true, purging: false)))
    },
    "trash": { call in
      let vault = try call.vaultForTrash()
      return [
        "items": JSON(try vault.perform(ListTrash(recursively: false))),
        "withheld": .bool(try vault.perform(IsTrashWithheld())),
      ]
    },
    // It takes the password alone: a PIN or a finger is no way round a folder's password.
    "proveForTrash": done { call in
      let (vault, store) = (try call.vault, call.session.watchedStore)
      let ticket = try store.ticket(for: call.password(), at: store.keyedHeaders())
      try vault.prove(ticket)
      call.session.trashProof.hold(ticket)
    },
    "untrash": { call in
      let vault = try call.vaultForTrash()
      return JSON(
        try call.ids.map {
          try vault.perform(RestoreFromTrash($0, to: call.has("title") ? call.destination : nil))
        })
    },
    "untrashKept": done { _ = try $0.vaultForTrash().perform(RestoreFromTrash(.top)) },
    "erase": { .int(try $0.vaultForTrash().perform(EraseFromTrash(id: $0.text("id")))) },
    "emptyTrash": { call in
      let vault = try call.vaultForTrash()
      if try vault.perform(IsTrashWithheld()) { throw CofferError.passwordNeeded }
      return .int(try vault.perform(EmptyTrash()))
    },
  ]
}

extension Call {
  /// The vault, with the call's proof and a recent one, and with the folders open that the call's
  /// `folderPassword` opens.
  fileprivate func vaultForTrash() throws -> AgentClient {
    let vault = try watchedVault
    if offersProof { try vault.prove(ticket()) }
    try session.trashProof.offer(to: vault)
    return try has("folderPassword")
      ? vault.proceed(OpenFolders(with: password("folderPassword"))) : vault
  }
}
