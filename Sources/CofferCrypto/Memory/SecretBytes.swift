internal import CSodium
import CofferSystem

/// Bytes in guarded memory, wiped when the last reference goes. They cannot be printed, and
/// compare in constant time.
///
/// It is `Sendable` because the bytes never change after the initialiser.
package final class SecretBytes: @unchecked Sendable {
  package let count: Int
  private let capacity: Int
  private let memory: UnsafeMutableRawPointer

  /// Lets `fill` write straight into guarded memory. It returns how many bytes count.
  package init(capacity: Int, fill: (UnsafeMutableRawBufferPointer) throws -> Int) rethrows {
    let memory = GuardedMemory.allocate(capacity)
    do {
      count = try fill(UnsafeMutableRawBufferPointer(start: memory, count: capacity))
    } catch {
      GuardedMemory.release(memory, size: capacity)
      throw error
    }
    precondition((0...capacity).contains(count))
    self.capacity = capacity
    self.memory = memory
  }

  package convenience init(copying bytes: some Collection<UInt8>) {
    self.init(capacity: bytes.count) {
      $0.copyBytes(from: bytes)
      return $0.count
    }
  }

  deinit { GuardedMemory.release(memory, size: capacity) }

  /// Lends the bytes to `body`, which must not keep the pointer.
  package func withUnsafeBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows
    -> Result
  {
    try withExtendedLifetime(self) { try body(UnsafeRawBufferPointer(start: memory, count: count)) }
  }

  /// Lends `body` a copy in ordinary memory, and wipes that copy afterwards.
  package func withCopy<Result>(_ body: ([UInt8]) throws -> Result) rethrows -> Result {
    var copy = withUnsafeBytes { [UInt8]($0) }
    defer { copy.wipe() }
    return try body(copy)
  }
}

extension SecretBytes: Equatable {
  package static func == (a: SecretBytes, b: SecretBytes) -> Bool {
    a.count == b.count && sodium_memcmp(a.memory, b.memory, a.count) == 0
  }
}

extension SecretBytes: CustomStringConvertible, CustomReflectable {
  package var description: String { "(secret)" }
  package var customMirror: Mirror { Mirror(self, children: []) }
}

extension SecretBytes {
  /// Reads to the end of `input` and drops one final line end. Nil if over `limit` bytes remain.
  package static func read(
    from input: Descriptor, limit: Int, until stop: Cancellation = .never
  ) throws -> SecretBytes? {
    let secret = try SecretBytes(capacity: limit + 3) { buffer in
      var count = 0
      while count < buffer.count {
        let more = try input.readSome(into: .init(rebasing: buffer[count...]), until: stop)
        if more == 0 { break }
        count += more
      }
      return buffer[..<count].withoutFinalLineEnd.count
    }
    return secret.count <= limit ? secret : nil
  }

  /// Asks at the terminal for a line that is not shown.
  package static func ask(
    _ prompt: String, at terminal: Terminal, limit: Int, until stop: Cancellation
  ) throws -> SecretBytes {
    try SecretBytes(capacity: limit + 1) { try terminal.askSecret(prompt, into: $0, until: stop) }
  }

  /// The NFKD form, or the bytes as they are if they are not UTF-8.
  var normalized: SecretBytes {
    SecretBytes(capacity: (count + 1) * Normalization.growth) { workspace in
      withUnsafeBytes { text in
        if let length = Normalization.compatibilityDecompose(text, into: workspace) {
          return length
        }
        workspace.copyMemory(from: text)
        return text.count
      }
    }
  }

  /// The parts, each after its length, as ``frame(_:)`` joins public ones.
  static func frame(_ parts: SecretBytes...) -> SecretBytes {
    SecretBytes(capacity: parts.reduce(0) { $0 + 8 + $1.count }) { buffer in
      var offset = 0
      for part in parts {
        buffer.storeBytes(of: UInt64(part.count).bigEndian, toByteOffset: offset, as: UInt64.self)
        part.withUnsafeBytes {
          UnsafeMutableRawBufferPointer(rebasing: buffer[(offset + 8)...]).copyMemory(from: $0)
        }
        offset += 8 + part.count
      }
      return offset
    }
  }
}
