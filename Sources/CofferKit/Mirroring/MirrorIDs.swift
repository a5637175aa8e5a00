import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Which record each UUID of one database stands for, the same on every device of a vault.
///
/// As a rule the one is the other under a mask. So two devices make one record of a new entry, and
/// the record that a purge leaves behind still answers to its UUID. The exceptions are *aliases*: for
/// an item that was there before it met its entry, and for one that comes back after it had left.
struct MirrorIDs {
  /// That under which this vault keeps its stamps in the file.
  let stampKey: String
  /// How the ids of the edits begin that come from this database.
  let author: [UInt8]
  private let masks: [(type: ItemType, mask: Identifier)]
  /// The edits of other devices that were taken from a file, and for which no entry waits again.
  private(set) var givenUp: Set<Identifier> = []
  /// Holds those and the aliases, each as a field that is never set again.
  private var record: Record
  private var owners: [Identifier: Identifier] = [:]
  private var aliases: [Identifier: Identifier] = [:]
  private var unsaved: [Value] = []

  /// How the key of any vault's stamps begins.
  static let stampPrefix = "Coffer stamp "

  init(of share: Share, bases: [Identifier: Base], in snapshot: Snapshot) throws {
    let pair = snapshot.keyring.vault.encoded + share.identity.encoded
    stampKey = Self.stampPrefix + "\(Identifier(derivedAs: "mirror-stamp-v1", from: pair))"
    author = Array(Identifier(derivedAs: "mirror-author-v1", from: pair).encoded.prefix(4))
    masks =
      Snapshot.mirroredTypes.map { ($0, Self.mask(for: $0, pair)) } + [
        (.wallet, Self.mask(for: .wallet, pair))
      ]
    let id = Identifier(derivedAs: "mirror-aliases-v1", from: pair)
    record = try snapshot.shared.entries[id]?.record ?? Record(id: id, type: .settings)
    owners = bases.mapValues(\.record)
    for value in record.edits.flatMap(\.values) {
      if let edit = Field.givenUp.member(value.field).flatMap({ Identifier(hex: $0.bytes) }) {
        givenUp.insert(edit)
      }
      guard let uuid = Identifier(hex: value.field.bytes),
        let id = try? Identifier(decoding: value.data)
      else { continue }
      (owners[uuid], aliases[id]) = (id, uuid)
    }
  }

  /// The type has a part in it, since two records of different types must never share an id.
  private static func mask(for type: ItemType, _ pair: [UInt8]) -> Identifier {
    Identifier(derivedAs: "mirror-mask-v1", from: pair + type.rawValue.utf8)
  }

  func uuid(of entry: Entry) -> Identifier { aliases[entry.id] ?? masked(entry.id, entry.type) }

  /// The id of a new record.
  func id(for uuid: Identifier, as type: ItemType) -> Identifier {
    owners[uuid] ?? masked(uuid, type)
  }

  /// The record that a UUID stands for or once stood for, be it purged or out of sight.
  func owner(of uuid: Identifier, in snapshot: Snapshot) -> Identifier? {
    let entries = snapshot.shared.entries
    if let id = owners[uuid] { return entries[id] == nil ? nil : id }
    return masks.lazy.map { uuid ^ $0.mask }.first { entries[$0] != nil }
  }

  func record(of uuid: Identifier, in snapshot: Snapshot) throws -> Record? {
    try owner(of: uuid, in: snapshot).flatMap { try snapshot.shared.entries[$0]?.record }
  }

  /// The deleted UUIDs that some device of this vault has taken out of a file itself.
  func withdrawn(from document: KeePassDocument) -> Set<Identifier> {
    let bytes = document.customValue(stampKey).flatMap([UInt8].init(base64:)) ?? []
    return Set((try? [Identifier](decoding: bytes[...])) ?? [])
  }

  mutating func give(_ uuid: Identifier, to id: Identifier) {
    (owners[uuid], aliases[id]) = (id, uuid)
    unsaved.append(Value(field: Name("\(uuid)"), form: .open, data: id.encoded[...]))
  }

  /// Gives a record the UUID that follows its own, as every device would.
  mutating func renew(_ entry: Entry) {
    let old = uuid(of: entry)
    give(
      Identifier(derivedAs: "mirror-next-v1", from: record.id.encoded + old.encoded), to: entry.id)
  }

  mutating func giveUp(_ edits: [Identifier]) {
    for edit in edits where givenUp.insert(edit).inserted {
      unsaved.append(Value(field: Field.givenUp(Name("\(edit)")), form: .open, data: []))
    }
  }

  mutating func save(in transaction: inout Transaction) throws {
    guard !unsaved.isEmpty else { return }
    record.change(unsaved, at: transaction.now, replacing: false)
    try transaction.save(settings: record)
    unsaved = []
  }

  private func masked(_ id: Identifier, _ type: ItemType) -> Identifier {
    id ^ (masks.first { $0.type == type }?.mask ?? .zero)
  }
}
