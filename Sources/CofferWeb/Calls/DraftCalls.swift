import CofferAgent
import CofferCrypto
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// Keeping what was typed through a lock. A draft's id is its wrapped key.
  static let draftCalls: Calls = [
    "beginDraft": { call in
      let folders = call.form.all("folder").map(ItemPath.init(parsing:))
      let request = WrapDraftKey(try call.hex("key"), about: call.ids, addingTo: folders)
      return .string(try call.vault.perform(request).hex)
    },
    "locate": { call in
      let found = try call.vault.perform(LocateItems(call.ids))
      return ["items": JSON(found.items), "lockedAway": JSON(strings: found.lockedAway)]
    },
    // It needs no visit, since the vault may have locked already.
    "keepDraft": done { call in
      call.session.drafts.keep(try Draft(wrappedKey: call.hex("id"), sealedText: call.text("text")))
      // It may have come too late for the next process, so the page has to send it there.
      if call.session.isSpent { throw VisitOver() }
    },
    "drafts": { call in .array(try call.session.drafts.all.compactMap { try call.json(of: $0) }) },
    "openDraft": { call in
      let id = try call.hex("id")
      let draft = call.session.drafts.all.first { $0.wrappedKey == id }
      return try draft.flatMap { try call.json(of: $0, formerPassword: call.password()) } ?? .null
    },
    "dropDraft": { call in
      _ = try call.vault
      return .bool(call.session.drafts.drop(try call.hex("id")))
    },
  ]
}

extension Call {
  fileprivate func hex(_ name: String) throws -> [UInt8] {
    guard let bytes = [UInt8](hex: try bytes(name)) else { throw Self.misuse(name) }
    return bytes
  }

  /// Nil for another vault's, of which the page must learn nothing.
  fileprivate func json(of draft: Draft, formerPassword: Password? = nil) throws -> JSON? {
    let id = JSON.string(draft.wrappedKey.hex)
    switch try vault.perform(UnwrapDraftKey(draft.wrappedKey, formerPassword: formerPassword)) {
    case .open(let key):
      return ["id": id, "key": .string(key.hex), "text": .string(draft.sealedText)]
    case .locked(let folder): return ["id": id, "folder": folder.json]
    case .needsFormerPassword: return ["id": id]
    case .ofAnotherVault: return nil
    }
  }
}
