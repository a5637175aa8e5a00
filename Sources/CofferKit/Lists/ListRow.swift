import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// An item, as far as a list needs it. It is a class so that sorting moves only references.
final class ListRow: Sendable {
  let id: Identifier
  let entry: Entry
  /// Sorts by the title, and then by the user name.
  let key: ByteString
  let created: Timestamp
  let modified: Timestamp
  let isFavorite: Bool
  let tags: [String]

  init(_ entry: Entry) throws {
    let record = try entry.record
    (id, self.entry) = (entry.id, entry)
    let names = entry.title.bytes + [0] + (record[Field.username]?.data ?? [])
    key = ByteString(Self.countingDigits(Array(names).folded))
    created =
      try record[Field.created].map { try Timestamp(decoding: $0.data) }
      ?? Timestamp(record.firstChanged ?? Instant(seconds: 0))
    modified = Timestamp(record.lastVersion?.time ?? Instant(seconds: 0))
    isFavorite = record[Field.favorite] != nil
    tags = record.values.compactMap { Field.tag.member($0.field)?.text }
  }

  /// Puts its length before each number, so that "Disk 9" comes before "Disk 10".
  private static func countingDigits(_ text: [UInt8]) -> [UInt8] {
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    var (key, rest) = ([UInt8](), text[...])
    key.reserveCapacity(text.count + 4)
    while let first = rest.first {
      let number = rest.prefix(255).prefix(while: digits.contains)
      if number.isEmpty {
        key.append(first)
      } else {
        key += [digits.lowerBound, UInt8(number.count)] + number
      }
      rest = rest.dropFirst(max(1, number.count))
    }
    return key
  }
}

/// How a list is sorted. Dates go from the newest.
package enum ListOrder: String, Codable, Sendable {
  case title, changed, added

  func precedes(_ a: ListRow, _ b: ListRow) -> Bool {
    if self == .changed && a.modified != b.modified { return a.modified > b.modified }
    if self == .added && a.created != b.created { return a.created > b.created }
    return a.key != b.key ? a.key < b.key : a.id < b.id
  }
}
