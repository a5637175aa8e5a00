internal import CZxcvbn
import CofferCrypto
import CofferSystem

/// How hard a password is to guess, as libzxcvbn estimates it.
package struct Strength: Sendable {
  /// The logarithm of the number of guesses.
  package let bits: Double

  package init(of password: SecretBytes) {
    bits = password.withCopy { bytes in
      // The matcher's time grows steeply with length, and the first hundred bytes settle it.
      var text = [UInt8](repeating: 0, count: 101)
      defer { text.wipe() }
      for (index, byte) in bytes.prefix(100).enumerated() { text[index] = max(byte, 1) }
      // Sound: `text` ends in a zero byte and outlives the call, which keeps no pointer.
      return unsafe ZxcvbnMatch(text, nil, nil)
    }
  }

  /// Whether a patient attacker with the hardware to match would find it.
  package var isWeak: Bool { bits < 40 }
}
