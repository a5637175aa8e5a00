/// Randomness from the kernel, by way of libsodium.
package enum Random {
  package static func bytes(_ count: Int) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: count)
    bytes.withUnsafeMutableBytes(Sodium.fillRandom)
    return bytes
  }

  /// A number from 0 to `bound - 1`, each as likely as the next.
  package static func number(below bound: Int) -> Int { Int(Sodium.random(below: UInt32(bound))) }

  /// A number from 0 up, each less likely than the one before by the same factor.
  package static func geometric(mean: Int) -> Int {
    var count = 0
    while number(below: mean + 1) != 0 { count += 1 }
    return count
  }

  /// Fills a large buffer with the key stream of a fresh key that is then forgotten.
  package static func fill(_ buffer: inout [UInt8]) {
    Sodium.expand(.random(count: 32), into: &buffer)
  }
}

extension SecretBytes {
  package static func random(count: Int) -> SecretBytes {
    SecretBytes(capacity: count) {
      Sodium.fillRandom($0)
      return count
    }
  }
}
