/// The cipher of a stream or a block. Every machine reads both.
package enum Cipher: UInt8, CaseIterable, Sendable {
  case aes256GCM = 1
  case chaCha20Poly1305 = 2

  /// AES where the processor has it; without that it is slow and not constant-time.
  package static var preferred: Cipher { Sodium.hasHardwareAES ? .aes256GCM : .chaCha20Poly1305 }
}
