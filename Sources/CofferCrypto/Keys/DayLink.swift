import CofferSystem

/// One day's link in a hash chain. It gives the key of that day and of every later one, and of no
/// earlier one.
package struct DayLink: Sendable, Equatable {
  /// Whole days since the start of 1970, UTC.
  package let day: Int
  private let key: Key<DayLink>

  /// The start of a new chain.
  package init(randomOn day: Int) { self.init(day: day, key: .random()) }

  /// A link as a keystore gave it back. Nil if `secret` has the wrong size.
  package init?(day: Int, secret: SecretBytes) {
    guard secret.count == keySize else { return nil }
    self.init(day: day, key: Key(bytes: secret))
  }

  private init(day: Int, key: Key<DayLink>) {
    self.day = day
    self.key = key
  }

  /// What a keystore is to keep.
  package var secret: SecretBytes { key.bytes }

  /// Seals what fades on this day.
  package var sealing: Key<Role.Sealing> { key.derive("day-key-v1") }

  /// The link of this day or a later one, at the cost of one derivation for each day between.
  package func advanced(to later: Int) -> DayLink {
    DayLink(day: later, key: (day..<later).reduce(key) { link, _ in link.derive("day-link-v1") })
  }
}
