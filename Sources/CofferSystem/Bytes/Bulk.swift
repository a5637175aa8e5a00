internal import CSystem
import Glibc

// The standard library's generic versions of these work a byte at a time across modules.

extension [UInt8] {
  /// Overwrites the bytes from `offset` on with `source`.
  package mutating func overwrite(at offset: Int, with source: ArraySlice<UInt8>) {
    withUnsafeMutableBytes { whole in
      let target = UnsafeMutableRawBufferPointer(rebasing: whole[offset..<offset + source.count])
      source.withUnsafeBytes { target.copyMemory(from: $0) }
    }
  }

  /// Sets a range to zero in a way that the optimiser may not leave out.
  package mutating func wipe(_ range: Range<Int>? = nil) {
    withUnsafeMutableBytes { whole in
      let target = UnsafeMutableRawBufferPointer(rebasing: whole[range ?? whole.indices])
      if let start = target.baseAddress { explicit_bzero(start, target.count) }
    }
  }

  /// Whether `part` occurs anywhere in these bytes.
  package func includes(_ part: [UInt8]) -> Bool {
    part.isEmpty || self[...].position(of: part) != nil
  }
}

extension ArraySlice<UInt8> {
  /// The index at which `part` first occurs.
  package func position(of part: [UInt8]) -> Int? {
    let offset = withUnsafeBytes { text in
      text.baseAddress.map { coffer_offset_of($0, text.count, part, part.count) } ?? -1
    }
    return offset < 0 ? nil : startIndex + offset
  }

  /// Compares as unsigned bytes: negative, zero or positive. Not constant-time.
  package func compare(_ other: Self) -> Int {
    let order = withUnsafeBytes { a in
      other.withUnsafeBytes { b in
        guard let first = a.baseAddress, let second = b.baseAddress else { return 0 }
        return Int(memcmp(first, second, Swift.min(a.count, b.count)))
      }
    }
    return order != 0 ? order : count - other.count
  }
}

extension ArraySlice<UInt8> {
  /// Hashes the bytes and their count.
  package func feed(_ hasher: inout Hasher) {
    hasher.combine(count)
    withUnsafeBytes { hasher.combine(bytes: $0) }
  }
}

/// Gives out bytes as a file does: each call fills a range of a buffer, and returns how much of it.
package func source(of bytes: ArraySlice<UInt8>) -> (inout [UInt8], Range<Int>) -> Int {
  var rest = bytes
  return { buffer, range in
    let part = rest.prefix(range.count)
    buffer.overwrite(at: range.lowerBound, with: part)
    rest = rest.dropFirst(part.count)
    return part.count
  }
}
