// The forms in which the C libraries take bytes.

extension UnsafeRawBufferPointer {
  var bytePointer: UnsafePointer<UInt8>? { baseAddress?.assumingMemoryBound(to: UInt8.self) }
}

extension UnsafeMutableRawBufferPointer {
  var bytePointer: UnsafeMutablePointer<UInt8>? { baseAddress?.assumingMemoryBound(to: UInt8.self) }
}

extension SecretBytes {
  /// Lends the address, which guarded memory has even when it is empty.
  func withPointer<Result>(_ body: (UnsafePointer<UInt8>) throws -> Result) rethrows -> Result {
    try withUnsafeBytes { try body($0.bytePointer.orOutOfMemory) }
  }

  /// The output of a derivation, which says whether it worked.
  static func derived(count: Int, by derive: (UnsafeMutablePointer<UInt8>) -> Bool) throws
    -> SecretBytes
  {
    try SecretBytes(capacity: count) {
      guard derive($0.bytePointer.orOutOfMemory) else { throw DerivationFailed() }
      return count
    }
  }
}
