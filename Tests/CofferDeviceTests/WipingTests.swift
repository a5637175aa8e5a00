import CofferCrypto
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferDevice

/// The C libraries' copies of a secret must not outlive the call. Other tests forbid tracing this
/// process, and then only root can read its memory.
@Suite(.serialized, .enabled(if: SystemBus.isTestable, "needs root")) struct WipingTests {
  /// The address sanitizer brings its own allocator, and maps more than can be read.
  static let isSanitized = dlsym(dlopen(nil, RTLD_NOW), "__asan_init") != nil

  @Test(.disabled(if: isSanitized), arguments: [KeystoreKind.tpm, .secretService])
  func noCopyStaysInMemory(kind: KeystoreKind) throws {
    let device = try Device(with: kind)
    // The test itself keeps only the complement.
    var masked = Random.bytes(96)
    masked[32] = ~0xa7  // The search starts from this byte, which is rare in memory.
    func secret() -> SecretBytes {
      SecretBytes(capacity: masked.count) { bytes in
        for index in masked.indices { bytes[index] = ~masked[index] }
        return masked.count
      }
    }
    let digits = Array("0123456789abcdef".utf8)
    let maskedHex = masked.dropFirst(16).flatMap {
      [~digits[Int(~$0 >> 4)], ~digits[Int(~$0 & 15)]]
    }
    let keystore = device.keystore(kind)
    #expect(try keystore.add(secret(), named: "key"))
    #expect(try !memoryHolds(complementOf: masked) && !memoryHolds(complementOf: maskedHex))
    #expect(try keystore.secret(named: "key") == secret())
    #expect(try !memoryHolds(complementOf: masked) && !memoryHolds(complementOf: maskedHex))
    let isFound = try withExtendedLifetime(secret()) { try memoryHolds(complementOf: masked) }
    #expect(isFound)
    withExtendedLifetime(device) {}
  }

  /// Looks through all writable memory for a stretch of the secret.
  private func memoryHolds(complementOf masked: [UInt8]) throws -> Bool {
    let maps = try #require(try DiskFiles().read("/proc/self/maps", limit: 4 << 20))
    let memory = try DiskFiles().open("/proc/self/mem")
    var piece = [UInt8](repeating: 0, count: 1 << 20)
    defer { piece.wipe() }
    for line in String(decoding: maps, as: UTF8.self).split(separator: "\n")
    where line.contains(" rw") {
      let bounds = line.prefix { $0 != " " }.split(separator: "-").compactMap { Int($0, radix: 16) }
      for start in stride(from: bounds[0], to: bounds[1], by: piece.count - 64) {
        let size = min(piece.count, bounds[1] - start)
        // Other threads unmap memory meanwhile.
        guard let count = try? memory.read(into: &piece, 0..<size, at: start) else { continue }
        if piece.withUnsafeBytes({ holds(.init(rebasing: $0[..<count]), masked[32..<80]) }) {
          return true
        }
      }
    }
    return false
  }

  private func holds(_ bytes: UnsafeRawBufferPointer, _ masked: ArraySlice<UInt8>) -> Bool {
    var rest = bytes[...]
    while let hit = memchr(bytes.baseAddress! + rest.startIndex, Int32(~masked.first!), rest.count)
    {
      rest = bytes[(UnsafeRawPointer(hit) - bytes.baseAddress!)...]
      if rest.starts(with: masked, by: { $0 == ~$1 }) { return true }
      rest = rest.dropFirst()
    }
    return false
  }
}
