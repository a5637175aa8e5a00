import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSystem

/// The clock and the keys of the machine that a store is on, as a catalog sees them.
struct ThisDevice: Device {
  private let store: Store
  private let dayKeys: DayKeys
  private let usesKeystore: Bool

  /// - Parameter usesKeystore: False if the Secret Key was given, and the keystore is left alone.
  init(of store: Store, usesKeystore: Bool) {
    (self.store, dayKeys, self.usesKeystore) = (store, store.dayKeys, usesKeystore)
  }

  var now: Instant { store.environment.clock.now }
  var isClockBelieved: Bool { dayKeys.isClockBelieved }
  var latestTime: Instant? { dayKeys.latestTime }

  func ledgerKey() throws -> SecretBytes? { usesKeystore ? try store.deviceKey() : nil }

  /// Only a time that the chain has accepted destroys an item that could still be opened. Whatever
  /// else keeps it from opening only hides it.
  func dayKey(for fade: Fade) -> DayKey {
    do {
      if fade.deadline <= now { dayKeys.advanceInPassing() }
      switch try dayKeys.state(chain: fade.chain, deadline: fade.deadline) {
      case .faded: return .gone
      case .alive:
        return try dayKeys.key(chain: fade.chain, deadline: fade.deadline).map(DayKey.there)
          ?? .gone
      case .uncertain:
        return .withheld(
          Message(
            "The clock has jumped ahead, so fading items are hidden but not destroyed.",
            remedy: .confirmDate)
        )
      case .unknownChain:
        guard fade.deadline > now else { return .gone }
        return .withheld(
          "Some fading items cannot be opened, because this device no longer has their keys.")
      }
    } catch {
      return .withheld(Message("Fading items cannot be opened now.", because: error))
    }
  }
}

extension Store {
  private static let deviceKeyName = "device-key"

  var dayKeys: DayKeys { DayKeys(environment.device, files: files, clock: environment.clock) }

  /// Makes this device's key and its chain of day keys, if it lacks them. Every device gets them
  /// with its first store, so having them says nothing of any vault.
  func prepareDevice() throws {
    if try deviceKey() == nil {
      _ = try environment.keystore.add(.random(count: 32), named: Self.deviceKeyName)
    }
    try dayKeys.prepare()
  }

  func deviceKey() throws -> SecretBytes? {
    try environment.keystore.secret(named: Self.deviceKeyName)
  }
}
