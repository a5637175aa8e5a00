import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// An item's values as a mirror has them, by the fields of its record.
typealias Settings = [Name: Setting]

/// Tells which of some values have changed since, and holds none of them.
struct Digests: Equatable {
  private var byField: [UInt64: UInt64] = [:]

  init(_ settings: Settings = [:]) {
    for (field, setting) in settings { byField[Self.key(field)] = Self.digest(setting, of: field) }
  }

  func has(_ field: Name) -> Bool { byField[Self.key(field)] != nil }

  /// Nil stands for no value.
  func matches(_ setting: Setting?, in field: Name) -> Bool {
    byField[Self.key(field)] == setting.map { Self.digest($0, of: field) }
  }

  private static func key(_ field: Name) -> UInt64 { word(Array(field.bytes)) }

  private static func digest(_ setting: Setting, of field: Name) -> UInt64 {
    switch setting {
    case .open(let value), .secret(let value): word(field.encoded + value.bytes)
    case .file(let content, _): word(field.encoded + content.hash.bytes)
    }
  }

  private static func word(_ bytes: [UInt8]) -> UInt64 {
    sha256(bytes).prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
  }
}

/// How an entry or a group stood when it was last in step with its record. One copy goes with it in
/// the file, where it says what a change was made from, and each device keeps another.
struct Stamp: Equatable {
  /// Stands for the recycle bin, and for any group in it.
  static let bin = Identifier.zero

  /// See ``KeePassState/digest``.
  let state: Identifier
  let time: Instant?
  let values: Digests
  /// The UUID of its group.
  let place: Identifier
  let record: Identifier
  /// That record's ``Record/frontier``.
  let edits: [Identifier]
}

extension Stamp {
  /// Nil for that of another node, as a program leaves it in a duplicate.
  init?(text: String?, of uuid: Identifier) {
    guard let bytes = text.flatMap([UInt8].init(base64:)), bytes.starts(with: uuid.encoded),
      let stamp = try? Stamp(decoding: bytes.dropFirst(uuid.encoded.count))
    else { return nil }
    self = stamp
  }

  func text(for uuid: Identifier) -> String { (uuid.encoded + encoded).base64 }
}

extension Stamp: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      state: try reader.value(), time: try Instant?(from: &reader), values: try reader.value(),
      place: try reader.value(), record: try reader.value(), edits: try reader.list())
  }

  func write(to writer: inout ByteWriter) {
    writer.values(state, time, values, place, record, edits)
  }
}

extension Digests: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    byField = Dictionary(try reader.list { (try $0.word(), try $0.word()) }) { first, _ in first }
  }

  func write(to writer: inout ByteWriter) {
    writer.list(byField.sorted { $0.key < $1.key }) { writer, pair in
      writer.word(pair.key)
      writer.word(pair.value)
    }
  }
}

extension IncomingItem.Version {
  var settingsByField: Settings { Dictionary(settings) { _, last in last } }
}

extension KeePassDocument {
  /// The group that a node is in, or ``Stamp/bin``.
  func place(of node: KeePassNode) -> Identifier { binned(node) == nil ? node.parent : Stamp.bin }

  /// The node itself, or the group with which it went to the recycle bin. Nil if it is not there.
  func binned(_ node: KeePassNode) -> KeePassNode? {
    bin.flatMap { bin in lineage(of: node).first { $0.parent == bin } }
  }
}
