import CofferAgent
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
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
    "doctor": { .array(try $0.openStore.findings().map { $0.json(\.forApp) }) },
    "words": { JSON(strings: try $0.secretKeyWords()) },
    "destroy": done { call in
      let vault = try call.vaultByPassword()
      defer { call.session.spend() }
      _ = try call.ending { try $0.destroy(vault, freeingBlocks: call.has("free")) }
    },
    "checkDevice": done { try $0.openStore.checkDevice(for: $0.way) },
    "setPIN": done { try $0.vaultByPassword().perform(SetPIN($0.secret("new"))) },
    "setFingerprint": done { call in
      try call.vaultByPassword().perform(SetFingerprint { call.session.news.add("\($0)") })
    },
    "endQuickUnlock": done { try $0.vaultByPassword().perform(EndQuickUnlock($0.way)) },
    "verify": { try Repair.Report($0.watchedVault.perform(Verify())).json },
    "repair": {
      try $0.watchedVault.perform(Repair(acceptingLoss: false)).json
    },
    "compact": { .int(try $0.watchedVault.perform(Compact())) },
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
