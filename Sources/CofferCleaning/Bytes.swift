/// A file is laid out in a way that is not understood, so nothing can be said of what it holds.
package struct NotUnderstood: Error {}

/// A part of a file. Offsets count from its start, and one that leads outside it throws.
struct Bytes {
  let all: ArraySlice<UInt8>
  var isLittleEndian = false

  init(_ all: ArraySlice<UInt8>, isLittleEndian: Bool = false) {
    (self.all, self.isLittleEndian) = (all, isLittleEndian)
  }

  var count: Int { all.count }

  func slice(at offset: Int, count: Int) throws -> ArraySlice<UInt8> {
    guard offset >= 0, count >= 0, count <= all.count - offset else { throw NotUnderstood() }
    return all[(all.startIndex + offset)...].prefix(count)
  }

  /// Never over 2^48, so that a few can be added up.
  func number(at offset: Int, size: Int) throws -> Int {
    let bytes = try slice(at: offset, count: size)
    let digits = isLittleEndian ? bytes.reversed() : Array(bytes)
    guard digits.dropLast(6).allSatisfy({ $0 == 0 }) else { throw NotUnderstood() }
    return digits.reduce(0) { $0 << 8 | Int($1) }
  }

  /// The four letters that name a chunk or a box.
  func name(at offset: Int) throws -> String {
    String(decoding: try slice(at: offset, count: 4), as: UTF8.self)
  }
}

func bigEndian(_ value: Int, size: Int) -> [UInt8] { littleEndian(value, size: size).reversed() }

func littleEndian(_ value: Int, size: Int) -> [UInt8] {
  (0..<size).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
}

extension ArraySlice<UInt8> {
  func has(_ text: String, at offset: Int = 0) -> Bool { dropFirst(offset).starts(with: text.utf8) }

  /// What follows `prefix`, if it starts so.
  func after(_ prefix: String) -> Self? { has(prefix) ? dropFirst(prefix.utf8.count) : nil }
}
