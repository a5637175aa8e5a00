import CofferSystem

/// A custom field of an item in Bitwarden.
struct BitwardenField {
  /// The fields in which an export keeps what has no place of its own, or does not fit it.
  static let title = "Coffer title"
  static let folder = "Coffer folder"
  /// The number of its rule follows it, if it has one.
  static let url = ImportedRecord.urlField
  static let tag = "Coffer tag"
  /// A date follows it.
  static let oldPassword = "Coffer password until "

  let name: String
  let value: String
  let isHidden: Bool

  var json: JSON { ["name": .string(name), "value": .string(value), "type": isHidden ? 1 : 0] }

  /// Itself if it fits, or else `NAME (part 1 of 3)` and so on.
  var parts: [BitwardenField] {
    let pieces = BitwardenLimit.medium.pieces(of: value)
    guard pieces.count > 1 else { return [self] }
    return pieces.enumerated().map { index, piece in
      BitwardenField(name + partSuffix(index + 1, of: pieces.count), piece, isHidden: isHidden)
    }
  }

  init(_ name: String, _ value: String, isHidden: Bool = false) {
    (self.name, self.value, self.isHidden) = (name, value, isHidden)
  }

  init(_ json: JSON) {
    // The types that it shows are text, and a box to tick.
    self.init(
      json["name"].text ?? "", json["value"].text ?? "",
      isHidden: ![0, 2].contains(json["type"].int))
  }

  /// An item's fields, each made whole if all its ``parts`` stand in a row.
  static func all(in item: JSON) -> [BitwardenField] {
    let fields = item["fields"].elements.map(BitwardenField.init)
    var (rest, joined) = (fields[...], [BitwardenField]())
    while let first = rest.first {
      let (field, count) = whole(startOf: rest) ?? (first, 1)
      joined.append(field)
      rest = rest.dropFirst(count)
    }
    return joined
  }

  private static func whole(startOf fields: ArraySlice<BitwardenField>) -> (BitwardenField, Int)? {
    guard let first = fields.first, let last = first.name.split(separator: " ").last,
      let count = Int(last.dropLast()), count > 1, count <= fields.count
    else { return nil }
    let suffix = partSuffix(1, of: count)
    let name = String(decoding: first.name.utf8.dropLast(suffix.utf8.count), as: UTF8.self)
    let parts = fields.prefix(count)
    // A person may name short fields so too.
    guard first.value.utf8.count >= BitwardenLimit.medium.bytes / 2,
      parts.enumerated().allSatisfy({ $1.name == name + partSuffix($0 + 1, of: count) })
    else { return nil }
    return (BitwardenField(name, parts.map(\.value).joined(), isHidden: first.isHidden), count)
  }
}

/// What follows the name of a field or an item that is one of several parts.
func partSuffix(_ number: Int, of count: Int) -> String { " (part \(number) of \(count))" }
