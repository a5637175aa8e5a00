/// Random numbers that are the same on every run (SplitMix64), so that a failure can be repeated.
package struct SeededGenerator: RandomNumberGenerator, Sendable {
  private var state: UInt64

  package init(seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

  package mutating func next() -> UInt64 {
    state &+= 0x9e37_79b9_7f4a_7c15
    var mixed = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
    mixed = (mixed ^ (mixed >> 27)) &* 0x94d0_49bb_1331_11eb
    return mixed ^ (mixed >> 31)
  }

  /// A number from 0 to `bound - 1`.
  package mutating func number(below bound: Int) -> Int { Int(next() % UInt64(bound)) }

  package mutating func bytes(_ count: Int) -> [UInt8] {
    // With no capacity, the count would be written to the empty array that all threads share.
    guard count > 0 else { return [] }
    let words = (count + 7) / 8
    return [UInt8](unsafeUninitializedCapacity: 8 * words) { buffer, filled in
      filled = count
      guard let start = UnsafeMutableRawPointer(buffer.baseAddress) else { return }
      // Unoptimised, a loop over a range would cost more than the generator does.
      let target = start.assumingMemoryBound(to: UInt64.self)
      var index = 0
      while index < words {
        target[index] = next()
        index += 1
      }
    }
  }
}
