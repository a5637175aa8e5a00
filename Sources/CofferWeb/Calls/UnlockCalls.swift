import CofferAgent
import CofferCredentials
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferLedger
import CofferSystem

extension Call {
  /// Getting in and out. Only `lock` and `touch` need a visit.
  static let unlockCalls: Calls = [
    "state": { call in
      if let token = call.session.token { return ["stage": "open", "visit": .string(token.text)] }
      if try call.store.isVacant { return ["stage": "new"] }
      do {
        try call.store.requireSecretKey()
        let keys = try call.store.securityKeys()
        return [
          "stage": "locked", "ways": try call.quickUnlocks(),
          "needsTouch": .bool(!keys.isEmpty),
          "mayNeedKeyPIN": .bool(keys.contains(where: \.credential.usesPIN)),
          "openElsewhere": .bool(try call.store.agent != nil),
        ]
      } catch let error as CofferError where error.kind == .locked {
        return ["stage": "needsWords"]
      }
    },
    "strength": { call in
      let strength = Strength(of: try call.secret("password"))
      return ["bits": .int(Int(strength.bits)), "weak": .bool(strength.isWeak)]
    },
    "unlock": entering { call in
      try call.touchSecurityKey()
      return try call.ticket()
    },
    "continue": { ["visit": .string(try $0.session.attach().text)] },
    "create": entering { call in
      try call.vacateStore()
      _ = try call.session.watchedStore.create(password: call.password(), room: call.size("room"))
      let ticket = try call.ticket()
      call.session.wordsProof.hold(ticket)
      return ticket
    },
    "remember": entering { call in
      try call.store.admit(SecretKey(words: call.secret("words")))
      return try call.ticket()
    },
    "recover": entering { call in
      let vault = try call.store.recover(with: RecoveryPhrase(words: call.secret("words")))
      try call.flows.changeKey(of: vault, by: ChangePassword(to: call.password())).tell(
        call.store.monitor)
      return try call.ticket()
    },
    "lock": done { call in
      _ = try call.vault
      defer { call.session.spend() }
      if let failure = try call.ending({ try $0.lock(hard: call.has("hard")) }).first {
        throw failure
      }
    },
    "stop": done { $0.session.stopWatchedWork() },
    // The person is at the page, though they have asked nothing of the vault.
    "touch": done { _ = try $0.vault.perform(CountItems()) },
  ]

  /// A call that ends in an open vault. If it fails, this process has seen a password all the same.
  static func entering(_ ticket: @escaping @Sendable (Call) throws -> Ticket)
    -> @Sendable (Call) throws -> JSON
  {
    { call in
      call.store.environment.secretKeysAtHand.keep()
      do { return ["visit": .string(try call.session.unlock(with: ticket(call)).text)] } catch {
        call.session.spend()
        throw error
      }
    }
  }
}

extension Call {
  /// Throws if there is a store.
  func vacateStore() throws {
    try store.requireVacant()
    try store.lockAgentIfVacant()
  }

  /// The ways besides the password that are set up.
  func quickUnlocks() throws -> JSON {
    JSON(strings: try store.quickUnlocks().map(\.rawValue))
  }
}
