import CofferAgent
import CofferDevice
import CofferExchange
import CofferKit
import CofferSync
import CofferSystem

extension App {
  static let settingCalls: Calls = [
    "settings": { call in
      let store = try call.openStore
      return [
        "store": "\(store.folder)", "idleSeconds": .int(store.appIdleSeconds),
        "ways": try call.quickUnlocks(),
      ]
    },
    "autoLock": done { call in
      try Preferences(idleSeconds: call.number("seconds"))
        .save(in: call.openStore.environment.stateFolder, files: DiskFiles())
    },
    "doctor": { .array(try $0.openStore.findings().map(\.json)) },
    "words": { JSON(strings: try $0.vault.storeSecretKey().words) },
    "changePassword": done { try $0.vaultByPassword().changePassword(to: $0.password("new")) },
    "rotate": done { call in
      let vault = try call.vaultByPassword()
      if let problem = try vault.syncForRotation().first {
        throw CofferError(problem.kind, "The vault must be synced first. \(problem)")
      }
      _ = try vault.rotateKey(newPassword: call.password("new"))
      defer { call.session.spend() }
      try call.lockAgent()
    },
    "destroy": done { call in
      // Locking comes last, because it ends this process's work too.
      try call.vaultByPassword().destroy(freeingBlocks: call.has("free"))
      defer { call.session.spend() }
      try call.lockAgent()
    },
    "checkDevice": done { try $0.openStore.checkDevice(for: $0.way, at: $0.store.doors()[0]) },
    "setPIN": done { try $0.vaultByPassword().setPIN($0.secret("new")) },
    "setFingerprint": done { call in
      try call.vaultByPassword().setFingerprint { call.session.news.add(notice: "\($0)") }
    },
    "endQuickUnlock": done { try $0.vaultByPassword().end($0.way) },
    // The words are shown before they are set, so that an old phrase never gives way to one that
    // nobody has seen.
    "newPhrase": { _ in JSON(strings: RecoveryPhrase().words) },
    "setPhrase": done { call in
      try call.vaultByPassword().setRecoveryPhrase(
        call.has("words") ? RecoveryPhrase(words: call.secret("words")) : nil)
    },
    "newVault": done { _ = try $0.openStore.addVault(password: $0.password("new")) },
    "cover": { .int(try $0.openStore.addCover($0.number("size"))) },
    "shuffle": done { call in
      if let failure = try call.openStore.shuffle().failures.first { throw failure.error }
    },
    "verify": { try $0.watchedVault.verify().summary },
    "repair": {
      try $0.watchedVault.repair(acceptingLoss: false, from: nil, password: nil).after.summary
    },
    "compact": { .int(try $0.watchedVault.compact()) },
  ]
}

extension Call {
  fileprivate var way: QuickUnlock {
    get throws { try text("way") == "pin" ? .pin : .fingerprint }
  }

  /// The store, for what needs no key but is not for someone at the lock screen.
  var openStore: Store {
    get throws {
      _ = try vault
      return session.watchedStore
    }
  }
}

extension Verification {
  fileprivate var summary: JSON {
    let problems =
      losses.map { "\($0.item.path): its \($0.part) cannot be read." }
      + faults.map { "\($0.file): \($0.description)" }
      + (isCatalogWhole ? [] : ["Part of the catalog cannot be read, so items may be missing."])
    return [
      "items": .int(items), "bytes": .int(bytes), "problems": JSON(strings: problems),
      "repairable": .bool(faults.contains(where: \.isRepairable)),
    ]
  }
}
