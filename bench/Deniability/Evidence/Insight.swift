import CofferKit
import CofferSystem

/// What the shown vault's password tells of a seized device.
struct Insight {
  /// The names of the blocks that are the shown vault's, the remains of its crashes included.
  let known: Set<String>
  let faults: Int
  let items: Int
  /// When one of its items was last changed, by the device's calendar. Zero if it has none.
  let lastChange: Double

  init(into device: Device, password: String) throws {
    let vault = try device.readOnly.unlock(with: Password(password))
    known = Set(try OwnBlocks(of: vault).all().map(\.description))
    let verification = try vault.verify()
    (faults, items) = (verification.faults.count, verification.items)
    lastChange =
      try (vault.items(recursively: true) + vault.trash(recursively: true))
      .map { Calendar.date(of: ($0.trashed ?? $0.modified).instant) }.max() ?? 0
  }
}
