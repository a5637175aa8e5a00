import CofferSystem

/// An item that is too large for Bitwarden, continued in secure notes: `TITLE (part 2 of 3)`.
///
/// Bitwarden gives imported items new ids, so a field ties the parts together: `2 of 3, ID`.
enum BitwardenParts {
  private static let field = "Coffer part"
  /// Stands on both sides of a cut in the notes, since Bitwarden's importer may trim them.
  private static let mark = Array("…".utf8)
  /// For an item's fields. With all else that it may hold, it stays under the 500,000 characters
  /// that the server takes for an item that is sent as one text.
  private static let weightLimit = 300_000

  /// The items that hold `notes` and `fields`. The first has the members of `own` too.
  ///
  /// - Parameter shared: What each of them has.
  static func split(
    id: String, title: String, notes: String?, fields: [BitwardenField], own: JSON, shared: JSON
  ) -> [JSON] {
    let notes = notes.map { pieces(of: $0) } ?? []
    let pages = pages(of: fields.flatMap(\.parts).map(\.json))
    let count = max(notes.count, pages.count)
    return (0..<count).map { index in
      let suffix = index == 0 ? "" : partSuffix(index + 1, of: count)
      let name = BitwardenLimit.short.shortened(title + suffix, mark: "…" + suffix)
      let tie = count == 1 ? [] : [BitwardenField(field, "\(index + 1) of \(count), \(id)").json]
      let part: JSON = [
        "id": .string(bitwardenID(of: id + suffix)), "name": .string(name),
        "notes": JSON(notes.dropFirst(index).first),
        "fields": .array((pages.dropFirst(index).first ?? []) + tie),
      ]
      let kind: JSON = index == 0 ? own : ["type": 2, "secureNote": ["type": 0]]
      return .object(part.members + kind.members + shared.members)
    }
  }

  /// Each item with its index, and with the notes and fields of its further parts. If a part is
  /// missing or is there twice, they all stay items of their own.
  static func join(_ items: [JSON]) -> [(index: Int, item: JSON)] {
    let ties = items.enumerated().compactMap { Tie(in: $1, at: $0) }
    var joined: [JSON?] = items
    for group in Dictionary(grouping: ties, by: \.whole).values {
      let group = group.sorted { $0.number < $1.number }
      guard group.enumerated().allSatisfy({ $1.number == $0 + 1 && $1.count == group.count })
      else { continue }
      let parts = group.map { items[$0.index] }
      let fields = parts.flatMap(\.["fields"].elements).filter { $0["name"].text != field }
      let notes = text(of: parts.compactMap { $0["notes"].text?.nonEmpty })
      let whole: JSON = ["notes": .string(notes), "fields": .array(fields)]
      for tie in group { joined[tie.index] = JSON?.none }
      joined[group[0].index] = .object(
        whole.members + parts[0].members.filter { whole[$0.key].isNull })
    }
    return joined.enumerated().compactMap { index, item in item.map { (index, $0) } }
  }

  private static func pieces(of notes: String) -> [String] {
    let pieces = BitwardenLimit.long.pieces(of: notes, spare: 2 * mark.count)
    return pieces.enumerated().map { index, piece in
      let (before, after) = (index > 0 ? mark : [], index < pieces.count - 1 ? mark : [])
      return String(decoding: before + Array(piece.utf8) + after, as: UTF8.self)
    }
  }

  private static func text(of pieces: [String]) -> String {
    var bytes: [UInt8] = []
    for (index, piece) in pieces.enumerated() {
      var rest = Array(piece.utf8)[...]
      if index > 0 && rest.starts(with: mark) { rest = rest.dropFirst(mark.count) }
      if index < pieces.count - 1 && rest.suffix(mark.count).elementsEqual(mark) {
        rest = rest.dropLast(mark.count)
      }
      bytes += rest
    }
    return bytes[...].text
  }

  private static func pages(of fields: [JSON]) -> [[JSON]] {
    var (pages, weight) = ([[JSON]()], 0)
    for field in fields {
      let more = BitwardenLimit.weight(of: field)
      if weight + more > weightLimit {
        pages.append([])
        weight = 0
      }
      pages[pages.count - 1].append(field)
      weight += more
    }
    return pages
  }

  private struct Tie {
    let index: Int
    let number: Int
    let count: Int
    /// The same for all the parts of one item, unless only some are in the trash.
    let whole: String

    init?(in item: JSON, at index: Int) {
      let tie = item["fields"].elements.last { $0["name"].text == field }
      let words = words(tie?["value"].text ?? "")
      guard words.count == 4, let number = Int(words[0]), let count = Int(words[2].dropLast())
      else { return nil }
      (self.index, self.number, self.count) = (index, number, count)
      whole = words[3] + (item["deletedDate"].isNull ? "" : " in the trash")
    }
  }
}
