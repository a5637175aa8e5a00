import CofferSystem

/// Where an item is in a vault: `Work/GitHub`. An item's id serves as a path too.
///
/// In the text of a path, `\/`, `\:` and `\\` stand for those characters and `\xHH` for any byte.
/// ``description`` is safe to print, and reads back as the same path. For a title that is not your
/// own text, use ``appending(title:)``.
///
/// Items may share a folder and a title, as two accounts on one site do. Their paths are then equal,
/// and yet each names its own item, and prints so: `Work/GitHub (ann)`.
public struct ItemPath: Hashable, Sendable, CustomStringConvertible, ExpressibleByStringLiteral {
  /// The folder that holds everything.
  public static let top = ItemPath(names: [])

  package static let titleLimit = 1024
  package static let depthLimit = 256

  package let names: [Name]
  /// Whether it was written with a final slash, which says that a folder is meant.
  package let isFolderOnly: Bool
  /// What tells its item from others of the same title. Only ``description`` has it.
  package private(set) var qualifier: Qualifier?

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
    for (index, name) in spelledOut.names.enumerated() {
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

  package func qualified(by qualifier: Qualifier?) -> ItemPath {
    var path = self
    path.qualifier = qualifier
    return path
  }

  /// The path with a number in its title, unless that is 1.
  package func numbered(_ number: Int, isFile: Bool) -> ItemPath {
    guard number > 1, let title = names.last else { return self }
    return parent.appending(title.numbered(number, isFile: isFile, limit: Self.titleLimit))
  }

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

  private static let backslash = UInt8(ascii: "\\")
  private static let escaped = Array(#"/:\"#.utf8)
}

extension ItemPath: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(names: try reader.list(), isFolderOnly: try reader.flag())
    qualifier = (try reader.value() as Name?).map(Qualifier.init)
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.list(names)
    writer.flag(isFolderOnly)
    writer.value(qualifier?.text)
  }
}

extension ItemPath: Codable {
  public init(from decoder: any Decoder) throws { self.init(try String(from: decoder)) }

  public func encode(to encoder: any Encoder) throws {
    try (description + (isFolderOnly ? "/" : "")).encode(to: encoder)
  }
}
