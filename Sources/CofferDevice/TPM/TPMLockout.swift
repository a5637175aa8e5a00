/// The state of a TPM's dictionary-attack protection, which every program that uses it shares.
struct TPMLockout {
  /// Without one, anybody can reset ``failures``.
  let hasPassword: Bool
  let failures: Int
  /// With this many failures the TPM takes no more guesses.
  let limit: Int
  /// The running time after which one failure is forgotten. Zero turns the counting off.
  let secondsToForget: Int

  var isCounting: Bool { secondsToForget > 0 }
  var isLockedOut: Bool { failures >= limit }

  /// The longest that a lockout lasts from now, or nil if it does not end by itself.
  var wait: Duration? {
    guard isCounting, limit > 0 else { return nil }
    return .seconds(min(max(1, failures - limit + 1), 1 << 20) * secondsToForget)
  }
}
