internal import CZxcvbn
import CofferCrypto
import CofferSystem

private let libzxcvbn = coffer_load_zxcvbn()

/// How hard a password is to guess, as libzxcvbn estimates it.
package struct Strength: Sendable {
  /// With fewer bits than this, a patient attacker with the hardware to match would find it.
  package static let floor = 40

  /// The logarithm of the number of guesses.
  package let bits: Double

  /// - Parameter related: Words that an attacker would try first, such as the user's name.
  package init(of password: SecretBytes, related: [String] = []) {
    let words = related.filter { (3...100).contains($0.utf8.count) }.prefix(32)
    let joined = words.flatMap { $0.utf8.map { CChar(bitPattern: max($0, 1)) } + [0] }
    let starts = joined.indices.filter { $0 == 0 || joined[$0 - 1] == 0 }
    bits = password.withCopy { bytes in
      // The matcher's time grows steeply with length, and the first hundred bytes settle it.
      var text = [UInt8](repeating: 0, count: 101)
      defer { text.wipe() }
      for (index, byte) in bytes.prefix(100).enumerated() { text[index] = max(byte, 1) }
      // Sound: each text ends in a zero byte and the list in nil, and the call keeps no pointer.
      return unsafe joined.withUnsafeBufferPointer { joined in
        var list = unsafe starts.map { unsafe joined.baseAddress?.advanced(by: $0) } + [nil]
        return unsafe libzxcvbn.ZxcvbnMatch(text, &list, nil)
      }
    }
  }

  package var isWeak: Bool { bits < Double(Self.floor) }
}
