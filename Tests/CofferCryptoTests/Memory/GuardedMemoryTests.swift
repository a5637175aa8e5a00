import CofferSystem
import Foundation
import Testing

@testable import CofferCrypto

struct GuardedMemoryTests {
  @Test(arguments: [1, 32, 33, 10_000])
  func aSecretIsLockedAndLeftOutOfDumps(size: Int) throws {
    let bytes = SecretBytes.random(count: size)
    try bytes.withUnsafeBytes {
      for address in [
        UInt(bitPattern: $0.baseAddress), UInt(bitPattern: $0.baseAddress) + UInt(size - 1),
      ] {
        let flags = try flagsOfMapping(at: address)
        #expect(flags.contains("dd"))
        #expect(flags.contains("lo") || !Self.mlockWorks)
      }
    }
  }

  @Test func theByteAfterALargeSecretCannotBeTouched() throws {
    try SecretBytes.random(count: 64).withUnsafeBytes {
      let flags = try flagsOfMapping(at: UInt(bitPattern: $0.baseAddress) + 64)
      #expect(!flags.contains("rd") && !flags.contains("wr"))
    }
  }

  // Cells are never unmapped, so one can be read after its release. Another test may have taken
  // it by then, but will not have put the same bytes there.
  @Test(arguments: [false, true])
  func aCellIsWipedWhenItsSecretGoesOrFails(fails: Bool) throws {
    let pattern = Random.bytes(32)
    var cell = UnsafeMutableRawBufferPointer(start: nil, count: 0)
    _ = try? SecretBytes(capacity: 32) {
      $0.copyBytes(from: pattern)
      cell = $0
      if fails { throw Unauthentic() }
      return 1
    }
    try #require(cell.count == 32)
    #expect(cell.prefix(16).hex != pattern.prefix(16).hex)
    #expect(cell.suffix(16).hex != pattern.suffix(16).hex)
  }

  @Test(arguments: [0, 1, 32, 33, 4097])
  func newMemoryIsZeroAndAligned(size: Int) {
    _ = SecretBytes.random(count: size)
    let fresh = SecretBytes(capacity: size) { $0.count }
    #expect(fresh == secret(same(0, count: size)))
    #expect(fresh.withUnsafeBytes { UInt(bitPattern: $0.baseAddress) } % 16 == 0)
  }

  @Test func secretsMadeOnManyThreadsShareNoCell() throws {
    let values = (0..<8).map { thread in (0..<300).map { Array("\(thread) \($0)".utf8) } }
    let secrets = try values.parallelMap { $0.map { secret($0) } }
    #expect(secrets.map { $0.map { $0.withCopy { $0 } } } == values)
  }

  /// A sanitizer turns `mlock` into a call that does nothing.
  private static var mlockWorks: Bool {
    dlsym(dlopen(nil, RTLD_NOW), "__sanitizer_print_stack_trace") == nil
  }

  /// The `VmFlags` that proc(5) describes.
  private func flagsOfMapping(at address: UInt) throws -> [Substring] {
    let maps = try #require(try Descriptor(reading: "/proc/self/smaps").readAll(limit: 1 << 30))
    var isInside = false
    for line in String(decoding: maps, as: UTF8.self).split(separator: "\n") {
      if isInside && line.hasPrefix("VmFlags:") { return line.split(separator: " ") }
      let ends = line.prefix { $0 != " " }.split(separator: "-").compactMap { UInt($0, radix: 16) }
      if ends.count == 2 { isInside = (ends[0]..<ends[1]).contains(address) }
    }
    throw SystemError(code: EFAULT, action: "find the mapping")
  }
}
