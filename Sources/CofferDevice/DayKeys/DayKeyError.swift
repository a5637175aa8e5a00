import CofferModel

/// Why there is no key for a fading item.
package enum DayKeyError: Error, Equatable, DeviceFailure {
  case alreadyPast
  case tooFarAhead
  case tooManyChains
  /// This device has no such chain, or its link is no longer in the keystore.
  case missing
  case badCopy

  package var kind: CofferError.Kind {
    switch self {
    case .alreadyPast, .tooFarAhead: .invalid
    default: .failed
    }
  }

  package var cause: String {
    switch self {
    case .alreadyPast: "That time has passed already."
    case .tooFarAhead: "An item can fade at most 10 years from now."
    case .tooManyChains:
      "The clock is behind a time that this device has seen, and it has started afresh \(DayKeys.chainLimit) times already."
    case .missing: "This device does not have the day key of that fading item."
    case .badCopy: "A day key did not read back from the keystore, so the earlier one is kept."
    }
  }

  package var advice: Message {
    switch self {
    case .alreadyPast: "Choose a later one, or check the clock."
    case .tooFarAhead: "Choose an earlier time."
    case .tooManyChains: "Set the clock right, then try again."
    case .missing: "Open it on the device, and with the keystore, that it was added with."
    case .badCopy: Message(.checkKeystore)
    }
  }
}
