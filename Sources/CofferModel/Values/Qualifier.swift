import CofferSystem

/// What tells an item from others that have its path. It follows the title in brackets:
/// `GitHub (ann)`, or where user names do not do, `GitHub (ann, id 3f2a)` and `GitHub (id 3f2a)`.
package struct Qualifier: Equatable, Sendable {
  /// The fewest digits of an id that count as one.
  package static let shortestID = 4
  /// A longer user name is left out.
  private static let longestUsername = 80
  private static let idWord = Array("id ".utf8)
  private static let comma = Array(", ".utf8)

  /// What stands between the brackets.
  package let text: Name

  package init(_ text: Name) { self.text = text }

  package init?(username: Name?) {
    guard let username, (1...Self.longestUsername).contains(username.bytes.count) else {
      return nil
    }
    text = username
  }

  /// - Parameter start: The first digits of the item's id.
  package init(username: Name?, id start: Substring) {
    let user = Qualifier(username: username).map { Array($0.text.bytes) + Self.comma } ?? []
    text = Name(user + Self.idWord + start.utf8)
  }

  /// One with an id goes on fitting when the user name changes.
  package func fits(id: String, username: Name?) -> Bool {
    text == username || idStart.map { id.utf8.starts(with: $0) } == true
  }

  private var idStart: ArraySlice<UInt8>? {
    guard let space = text.bytes.lastIndex(of: UInt8(ascii: " ")) else { return nil }
    let (before, digits) = (text.bytes[...space], text.bytes[(space + 1)...])
    let ending = Self.comma + Self.idWord
    let isID =
      before.elementsEqual(Self.idWord) || before.suffix(ending.count).elementsEqual(ending)
    return isID && digits.count >= Self.shortestID ? digits : nil
  }
}

extension ItemPath {
  /// Each way to read its title as that of an item and a qualifier. They count only if nothing has the
  /// title as it stands.
  package var readings: [(path: ItemPath, qualifier: Qualifier)] {
    if let qualifier { return [(plain, qualifier)] }
    guard !isFolderOnly, let title = names.last?.bytes, title.last == UInt8(ascii: ")"),
      title.count <= 2 * Self.titleLimit
    else { return [] }
    return title.indices.dropFirst().dropLast()
      .filter { title[$0 - 1] == UInt8(ascii: " ") && title[$0] == UInt8(ascii: "(") }
      .map {
        (parent.appending(Name(title[..<($0 - 1)])), Qualifier(Name(title[($0 + 1)...].dropLast())))
      }
  }

  /// Without its qualifier.
  package var plain: ItemPath { qualified(by: nil) }

  /// As its description reads back: with the qualifier as a part of the title.
  package var spelledOut: ItemPath {
    guard let qualifier, let title = names.last else { return self }
    return parent.appending(Name(title.bytes + " (".utf8 + qualifier.text.bytes + ")".utf8))
  }
}
