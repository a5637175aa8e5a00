import CofferCrypto
import CofferSystem

/// A password as lists of breaches name it: its SHA-1 hash, in 40 upper-case hex digits.
package struct PasswordHash: Hashable, Comparable, Sendable {
  static let prefixLength = 5

  package let digits: [UInt8]

  package init(of password: [UInt8]) {
    digits = Array(CodeHash.sha1.digest(password).hex.uppercased().utf8)
  }

  fileprivate init(digits: [UInt8]) { self.digits = digits }

  /// All that a server is told.
  var prefix: String { String(decoding: digits[..<Self.prefixLength], as: UTF8.self) }

  /// Where it lies among all hashes, from 0 to 1.
  var position: Double {
    digits[..<13].reversed().reduce(0) { ($0 + Double($1 >= 65 ? $1 - 55 : $1 - 48)) / 16 }
  }

  package static func < (a: Self, b: Self) -> Bool { a.digits.lexicographicallyPrecedes(b.digits) }
}

extension PasswordHash: Packed, CustomStringConvertible, CustomReflectable {
  package init(from reader: inout ByteReader) throws {
    digits = Array(try reader.blob())
    guard digits.count == 40 else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) { writer.blob(digits) }

  package var description: String { "(secret)" }
  package var customMirror: Mirror { Mirror(self, children: []) }
}

/// Somewhere to look up how often passwords have been seen in breaches.
package protocol BreachSource {
  /// Adds to `counts` each hash whose count it has settled, be that 0. After a failure the others
  /// are left out, and so cannot pass for safe.
  ///
  /// - Parameter hashes: In order, each once.
  func look(up hashes: [PasswordHash], into counts: inout [PasswordHash: Int]) throws
}

package struct BreachError: Error, CustomStringConvertible {
  package let description: String

  init(_ description: String) { self.description = description }
}

/// A line of a list of breached passwords: `HASH:COUNT`, or a hash alone, in either case.
struct HashLine {
  let hash: PasswordHash
  let count: Int

  /// - Parameter prefix: The digits that every line of this list leaves out.
  init?(_ line: ArraySlice<UInt8>, after prefix: String = "") {
    let parts = line.filter { $0 > 32 }.split(separator: UInt8(ascii: ":"))
    guard let own = parts.first, prefix.utf8.count + own.count == 40, parts.count <= 2,
      own.allSatisfy({ (48...57).contains($0) || (97...102).contains($0 | 32) }),
      let count = parts.count == 1 ? 1 : Int(String(decoding: parts[1], as: UTF8.self)), count >= 0
    else { return nil }
    hash = PasswordHash(digits: prefix.utf8 + own.map { $0 >= 97 ? $0 - 32 : $0 })
    self.count = count
  }

  /// The counts of some hashes that share a prefix, by the list for that prefix. Nil if `text` is
  /// no such list: every prefix has hundreds of lines, so an empty one is a fault too.
  static func counts(of hashes: [PasswordHash], inRange text: ArraySlice<UInt8>)
    -> [PasswordHash: Int]?
  {
    let lines = text.withoutByteOrderMark.split(separator: 10).filter { !$0.isBlank }
    var counts = Dictionary(uniqueKeysWithValues: hashes.map { ($0, 0) })
    let prefix = hashes[0].prefix
    for text in lines {
      guard let line = HashLine(text, after: prefix) else { return nil }
      // Padding has a count of 0.
      if let known = counts[line.hash] { counts[line.hash] = max(known, line.count) }
    }
    return lines.isEmpty ? nil : counts
  }
}

extension [PasswordHash] {
  /// Sorted hashes, in runs that share a prefix.
  var byPrefix: [[PasswordHash]] {
    Dictionary(grouping: self, by: \.prefix).sorted { $0.key < $1.key }.map(\.value)
  }
}

extension ArraySlice<UInt8> {
  var isBlank: Bool { allSatisfy { $0 == 32 || $0 == 9 || $0 == 13 } }
  var withoutByteOrderMark: Self { dropFirst(starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0) }
}
