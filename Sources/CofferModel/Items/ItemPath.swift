import CofferSystem

/// Where an item is in a vault: `Work/GitHub`. An item's id serves as a path too.
///
/// In the text of a path, `\/`, `\:` and `\\` stand for those characters and `\xHH` for any byte.
/// ``description`` is safe to print, and reads back as the same path. For a title that is not your
/// own text, use ``appending(title:)``.
public struct ItemPath: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
  /// The folder that holds everything.
  public static let top = ItemPath(names: [])

  package static let titleLimit = 1024
  package static let depthLimit = 256

  package let names: [Name]
  /// Whether it was written with a final slash, which says that a folder is meant.
  package let isFolderOnly: Bool

  package init(names: [Name], isFolderOnly: Bool = false) {
    self.names = names
    self.isFolderOnly = isFolderOnly
  }

  public init(_ text: String) { self.init(parsing: Array(text.utf8)) }

  public init(stringLiteral text: String) { self.init(text) }

  package init(parsing text: [UInt8]) {
    var names: [[UInt8]] = [[]]
    var rest = text.dropFirst(text.first == .slash ? 1 : 0)
    while var byte = rest.popFirst() {
      if byte == .slash {
        names.append([])
        continue
      }
      if byte == Self.backslash, let next = rest.first {
        if Self.escaped.contains(next) {
          byte = rest.removeFirst()
        } else if next == UInt8(ascii: "x"),
          let value = [UInt8](hex: rest.dropFirst().prefix(2))?.first
        {
          byte = value
          rest = rest.dropFirst(3)
        }
      }
      names[names.count - 1].append(byte)
    }
    let endsInSlash = names.last == []
    self.init(names: names.dropLast(endsInSlash ? 1 : 0).map(Name.init), isFolderOnly: endsInSlash)
  }

  public var description: String {
    var text: [UInt8] = []
    for (index, name) in names.enumerated() {
      if index > 0 { text.append(.slash) }
      for byte in name.bytes {
        if byte == .slash || byte == Self.backslash || byte == UInt8(ascii: ":") {
          text.append(Self.backslash)
        }
        text.append(byte)
      }
    }
    return text.printable
  }

  /// The last part, as plain text.
  public var title: String { names.last?.text ?? "" }

  /// The folder that holds it.
  public var parent: ItemPath { ItemPath(names: names.dropLast()) }

  /// The path of `title` inside this folder. No character in it is special.
  public func appending(title: String) -> ItemPath { appending(Name(title)) }

  package func appending(_ name: Name) -> ItemPath { ItemPath(names: names + [name]) }

  public static func == (a: Self, b: Self) -> Bool { a.names == b.names }

  public func hash(into hasher: inout Hasher) { hasher.combine(names) }

  package func isEquivalent(to other: ItemPath) -> Bool {
    names.elementsEqual(other.names) { $0.bytes.isCanonicallyEqual(to: $1.bytes) }
  }

  /// Whether it leads through `folder`, at any depth.
  package func isInside(_ folder: ItemPath) -> Bool {
    names.count > folder.names.count
      && ItemPath(names: Array(names.prefix(folder.names.count))).isEquivalent(to: folder)
  }

  /// Throws unless something new may have this path.
  package func validate() throws {
    let problem =
      if names.isEmpty || isFolderOnly {
        "The path has no title. End it with a name, such as Work/GitHub."
      } else if names.contains(where: \.bytes.isEmpty) {
        "The path '\(self)' has two slashes in a row. Write \\/ for a slash that is part of a title."
      } else if names.contains(where: {
        (1...2).contains($0.bytes.count) && $0.bytes.allSatisfy { $0 == UInt8(ascii: ".") }
      }) {
        "'.' and '..' cannot be titles. Write the path from the top of the vault."
      } else if names.contains(where: { $0.bytes.count > Self.titleLimit }) {
        "A title may have at most \(Self.titleLimit) bytes. Choose a shorter one."
      } else if names.count > Self.depthLimit {
        "Folders may be nested at most \(Self.depthLimit) deep. Choose a shorter path."
      } else { String?.none }
    if let problem { throw CofferError(.invalid, problem) }
  }

  private static let backslash = UInt8(ascii: "\\")
  private static let escaped = Array(#"/:\"#.utf8)
}
