import CofferAgent
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// The browsers that fill logins and use passkeys.
  static let browserCalls: Calls = [
    "pairings": { call in
      .array(
        try call.openStore.pairings.all.map {
          ["id": .string($0.id), "created": .string($0.created.rfc3339)]
        })
    },
    "unpair": done { _ = try $0.openStore.pairings.revoke($0.text("pairing")) },
    // It returns the browsers in which another program serves the extension, and leaves those alone.
    "serveBrowsers": { call in
      let (store, host) = (try call.openStore, try Browser.host)
      try Pairings.serve(store.folder, in: store.environment.stateFolder, files: DiskFiles())
      var taken: [String] = []
      for browser in try Browser.usual {
        if try browser.registration == .other && !call.has("force") {
          taken.append(browser.name)
        } else {
          try browser.register(host: host, extensions: [])
        }
      }
      return .array(taken.map(JSON.string))
    },
    "approve": done {
      try $0.provenVault().approve(
        browserRequest: $0.text("request"), account: $0.number("account"), keeping: $0.keeping)
    },
    "deny": done { try $0.vault.deny(browserRequest: $0.text("request")) },
  ]
}
