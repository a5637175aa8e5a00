import CofferCrypto
import CofferSystem

/// One field's value, as one edit set it. It is known by that edit's id.
struct Value: Equatable, Sendable {
  enum Form: UInt8 {
    /// The field was removed.
    case cleared = 0
    /// Readable by whoever can read the catalog.
    case open = 1
    /// Sealed under the item's key.
    case sealed = 2
    /// A ``FileReference``.
    case file = 3
    /// A number in eight bytes, of which the highest wins.
    case counter = 4
    /// Like an open value, but emptied once it is replaced.
    case latest = 5
  }

  let field: Name
  /// The edits whose values of this field it replaces.
  var replaces: [Identifier] = []
  let form: Form
  var data: ArraySlice<UInt8>
}

/// One thing that was done to a record. It never changes, except that a purge erases it.
struct Edit: Equatable, Sendable {
  enum Kind: UInt8 {
    /// A change of which only the id is left.
    case erased = 0
    case change = 1
    case trash = 2
    case purge = 3
    /// A purge of a record that lives on as another, under other protection.
    case move = 4
  }

  let id: Identifier
  let kind: Kind
  /// One more than that of any edit that its maker knew of, so history needs no clock.
  var number = 0
  var time = Instant(seconds: 0)
  /// What a change set. One that sets nothing takes an item out of the trash.
  var values: [Value] = []
  /// The changes that a deletion knew of.
  var saw: [Identifier] = []
  /// The record that a move made of this one.
  var successor: Identifier?

  var isErasing: Bool { kind == .purge || kind == .move }
  var isDeletion: Bool { kind == .trash || isErasing }

  static func precedes(_ a: Edit, _ b: Edit) -> Bool {
    (a.number, a.time, a.id) < (b.number, b.time, b.id)
  }
}

extension Value: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      field: try Name(from: &reader), replaces: try reader.list(), form: try reader.choice(),
      data: try reader.blob())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(field)
    writer.list(replaces)
    writer.byte(form.rawValue)
    writer.blob(data)
  }
}

extension Edit: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(id: try Identifier(from: &reader), kind: try reader.choice())
    guard kind != .erased else { return }
    number = try reader.number()
    time = try reader.time()
    if isDeletion { saw = try reader.list() } else { values = try reader.list() }
    if kind == .move { successor = try Identifier(from: &reader) }
  }

  func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.byte(kind.rawValue)
    guard kind != .erased else { return }
    writer.number(number)
    writer.time(time)
    if isDeletion { writer.list(saw) } else { writer.list(values) }
    if let successor { writer.value(successor) }
  }
}
