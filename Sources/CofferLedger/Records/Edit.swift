import CofferCrypto
import CofferModel
import CofferSystem

/// One field's value, as one edit set it. It is known by that edit's id.
package struct Value: Equatable, Sendable {
  package enum Form: UInt8, Sendable {
    /// The field was removed.
    case cleared = 0
    /// Readable by whoever can read the catalog.
    case open = 1
    /// Sealed under the item's key.
    case sealed = 2
    /// A ``FileReference``.
    case file = 3
    /// A number in eight bytes, of which the highest wins, and then a zero that format 1 lacks.
    case counter = 4
    /// Like an open value, but emptied once it is replaced.
    case latest = 5
  }

  package let field: Name
  /// The edits whose values of this field it replaces.
  var replaces: [Identifier] = []
  package let form: Form
  package internal(set) var data: ArraySlice<UInt8>
}

extension Value {
  package init(field: Name, form: Form, data: ArraySlice<UInt8>) {
    (self.field, self.form, self.data) = (field, form, data)
  }
}

/// One thing that was done to a record.
package struct Edit: Equatable, Sendable {
  package enum Kind: UInt8, Sendable {
    /// Format 1 alone: a change of which only the id is left.
    case erased = 0
    case change = 1
    case trash = 2
    case purge = 3
    /// Format 1 alone: a purge of a record that lives on as another, under other protection.
    case move = 4
    /// A purge of a record that lives on in another ledger.
    case withdrawal = 5
    /// A withdrawal of what is to fade. No later edit brings back the values that it names.
    case fading = 6
    /// Erases values of the edits that it names, which others among them have replaced.
    case forgetting = 7
  }

  package let id: Identifier
  package let kind: Kind
  /// One more than that of any edit that its maker knew of, so history needs no clock.
  var number = 0
  package internal(set) var time = Instant(seconds: 0)
  /// What a change set. One that sets nothing takes an item out of the trash.
  package internal(set) var values: [Value] = []
  /// The edits that a deletion or a forgetting knew of. It has no hold on any other.
  package internal(set) var saw: [Identifier] = []
  /// The values of those that a forgetting leaves, each as its ``mark(of:)``.
  var spared: [Identifier] = []
  /// The record that a move made of this one.
  var successor: Identifier?

  package var isErasing: Bool {
    switch kind {
    case .purge, .move, .withdrawal, .fading: true
    case .erased, .change, .trash, .forgetting: false
    }
  }

  package var isDeletion: Bool { kind == .trash || isErasing }

  /// Whether people see it in an item's history. Counting a code or a sign-in makes no version, but those
  /// that format 1 has made stay.
  var isVersion: Bool {
    !id.isDerivedEdit && values.contains { $0.form != .counter || $0.data.count == 8 }
  }

  var hasLatest: Bool { values.contains { $0.form == .latest } }

  /// About its size when it is stored.
  var weight: Int {
    values.reduce(32 + 16 * saw.count) { $0 + 32 + $1.field.bytes.count + $1.data.count }
  }

  func value(of field: Name) -> Value? {
    // By index, which copies no value that is passed over.
    values.indices.first { values[$0].field == field }.map { values[$0] }
  }

  /// Stands for one of its values, without the field's name.
  func mark(of value: Value) -> Identifier {
    Identifier(derivedAs: "value-v1", from: id.encoded + value.field.bytes)
  }

  /// Each edit once, in order.
  static func union(_ edits: [Edit]) -> [Edit] {
    Dictionary(edits.map { ($0.id, $0) }) { $0.merging($1) }.values.sorted(by: precedes)
  }

  static func precedes(_ a: Edit, _ b: Edit) -> Bool {
    (a.number, a.time, a.id) < (b.number, b.time, b.id)
  }

  /// Of two copies of one edit, every device keeps the same: the one that has lost no value, then the one
  /// whose files were encrypted last, then the one that replaces more. Two devices that take one change from
  /// a mirror may number it differently, and only the lower number is before all that either has done since.
  func merging(_ other: Edit) -> Edit {
    guard self != other else { return self }
    let copies = [self, other].map { edit in
      var copy = edit
      copy.number = min(number, other.number)
      if copy.isDeletion { copy.saw = Set(saw + other.saw).sorted() }
      return copy
    }
    return copies[0].rank < copies[1].rank ? copies[1] : copies[0]
  }

  private var rank: (Int, Int, Int, ByteString) {
    let files = values.filter { $0.form == .file }
    let generations = files.compactMap { try? FileReference(decoding: $0.data).generation }
    return (values.count, generations.max() ?? 0, replaced.count, ByteString(encoded))
  }

  /// The edits of which it replaces a value.
  var replaced: [Identifier] { values.flatMap(\.replaces) }
}

extension Value: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      field: try Name(from: &reader), replaces: try reader.list(), form: try reader.choice(),
      data: try reader.blob())
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(field)
    writer.list(replaces)
    writer.byte(form.rawValue)
    writer.blob(data)
  }
}

extension Edit: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(id: try Identifier(from: &reader), kind: try reader.choice())
    guard kind != .erased else { return }
    number = try reader.number()
    time = try reader.time()
    if kind == .change { values = try reader.list() } else { saw = try reader.list() }
    if kind == .forgetting { spared = try reader.list() }
    if kind == .move { successor = try Identifier(from: &reader) }
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.byte(kind.rawValue)
    writer.number(number)
    writer.time(time)
    if kind == .change { writer.list(values) } else { writer.list(saw) }
    if kind == .forgetting { writer.list(spared) }
    if let successor { writer.value(successor) }
  }
}
