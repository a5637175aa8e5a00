import CofferSystem

/// Where an item may go, and for how long it stays.
package enum Keeping: Equatable, Codable, Sendable {
  /// Like any item.
  case usual
  /// It opens only with this device's key, and is lost with that key.
  case deviceOnly
  /// Device-only, and destroyed at that time.
  case fading(Instant)

  package var phrase: String {
    switch self {
    case .usual: "neither fades nor is device-only"
    case .deviceOnly: "is device-only"
    case .fading(let time): "fades at \(time.rfc3339)"
    }
  }
}
