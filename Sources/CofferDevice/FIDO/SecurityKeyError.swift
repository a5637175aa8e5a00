import CofferModel

/// Why a security key did not do what was asked.
package enum SecurityKeyError: Error, Equatable, DeviceFailure {
  case notInstalled
  case noKey
  /// Keys are plugged in, and none is among those that were added.
  case wrongKey
  case noTouch
  case unplugged
  /// What was typed cannot be a PIN, so no try was spent on it.
  case notAPIN
  case wrongPIN(triesLeft: Int?)
  /// Three wrong PINs in a row, since it was plugged in.
  case pinPaused
  case pinBlocked
  /// It verifies its user at every use (`alwaysUv`), and so never gives its other secret.
  case insistsOnPIN
  /// It was added without its PIN, and has been set to insist on it since.
  case nowInsistsOnPIN(name: String)
  /// It gives the same secret with its PIN and without, as CTAP 2.0 allows.
  case pinGuardsNothing
  case unsuitable
  case severalKeys
  case addedAlready(name: String)
  /// It knows its credential, and its secret is not the one that it gave before.
  case otherSecret(name: String)
  case failed(reason: String)

  package var kind: CofferError.Kind {
    switch self {
    case .noKey, .wrongKey, .noTouch, .pinPaused, .pinBlocked, .nowInsistsOnPIN: .locked
    case .wrongPIN: .wrongPassword
    case .notAPIN: .invalid
    case .severalKeys, .addedAlready: .conflict
    case .notInstalled, .unplugged, .insistsOnPIN, .pinGuardsNothing, .unsuitable, .otherSecret,
      .failed:
      .failed
    }
  }

  package var cause: String {
    switch self {
    case .notInstalled: "Security keys cannot be used, because libfido2 is missing."
    case .noKey: "No security key is plugged in."
    case .wrongKey: "That security key is not one of this store's."
    case .noTouch: "The security key was not touched in time."
    case .unplugged: "The security key stopped answering."
    case .notAPIN: "A security key's PIN has 4 to 63 bytes, so that was not tried."
    case .wrongPIN(let triesLeft): Reason.wrongSecurityKeyPIN(triesLeft: triesLeft).description
    case .pinPaused: "The security key takes no more PINs for now, after three wrong ones in a row."
    case .pinBlocked: "The security key's PIN is blocked, after too many wrong ones."
    case .insistsOnPIN: "This security key is set to ask for a PIN at every use."
    case .nowInsistsOnPIN(let name):
      "The security key '\(name)' was added without its PIN, and is now set to ask for it at every use. It gives another secret that way."
    case .pinGuardsNothing:
      "This security key gives the same secret without its PIN, so the PIN would stop no thief."
    case .unsuitable: "This security key cannot keep a secret for Coffer."
    case .severalKeys: "More than one new security key is plugged in."
    case .addedAlready(let name): "That security key has been added already, as '\(name)'."
    case .otherSecret(let name):
      "The security key '\(name)' gave another secret than when it was added."
    case .failed(let reason): "The security key failed (\(reason))."
    }
  }

  package var advice: Message {
    switch self {
    case .notInstalled: "Install it (on Debian, the package libfido2-1)."
    case .noKey: "Plug it in. If it is, check that your user may open its hidraw device."
    case .wrongKey: "Plug in one that was added on this device."
    case .noTouch: "Try again, and touch it when it blinks."
    case .unplugged, .pinPaused, .failed: "Unplug it, plug it in again, and try again."
    case .notAPIN: "Type it again."
    case .wrongPIN: ""
    case .pinBlocked: "Only a reset frees it, which also erases its secrets. Use another key."
    case .insistsOnPIN: Message("Give it a PIN if it has none.", remedy: .addSecurityKeyWithPIN)
    case .nowInsistsOnPIN, .otherSecret: Message(.replaceSecurityKey)
    case .pinGuardsNothing: Message(.addSecurityKeyWithoutPIN)
    case .unsuitable: "Use a FIDO2 key that has the hmac-secret extension."
    case .severalKeys: "Unplug all but the one to add."
    case .addedAlready: "Plug in the one to add."
    }
  }

  package var classified: CofferError {
    guard case .wrongPIN(let triesLeft) = self else {
      return CofferError(kind, message: advice.introduced(by: cause))
    }
    return CofferError(kind, .wrongSecurityKeyPIN(triesLeft: triesLeft))
  }
}
