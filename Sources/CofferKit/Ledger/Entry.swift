import CofferCrypto
import CofferSystem

/// A record as the catalog keeps it in memory: encoded, with just enough drawn out to place it.
///
/// It is a class so that the large, half-empty tables of a catalog hold only references.
final class Entry: Sendable {
  let id: Identifier
  let bytes: ArraySlice<UInt8>
  let title: Name
  /// Worked out on all cores as entries are read, so that building the tree need not touch titles.
  let titleHash: Int
  /// The folder that the record names. ``Tree/parent(of:)`` is the one that it is shown in.
  let parent: Identifier
  let presence: Record.Presence
  let type: ItemType
  let isFolder: Bool
  /// Whether it has a place in the tree, live or trashed.
  let isPlaced: Bool
  /// Whether it bears on how other records are shown, or needs a key to be shown itself.
  let isSheltering: Bool
  let shot: Shot?
  let hasStreams: Bool
  let successor: Identifier?
  /// Kept only for a large file, so that a seek in it does not decode all its extents again.
  private let decoded: Record?

  convenience init(_ record: Record) { self.init(record, bytes: record.encoded[...]) }

  convenience init(decoding bytes: ArraySlice<UInt8>) throws {
    self.init(try Record(decoding: bytes), bytes: bytes)
  }

  private init(_ record: Record, bytes: ArraySlice<UInt8>) {
    id = record.id
    self.bytes = bytes
    title = Name(record[Field.title]?.data ?? [])
    titleHash = title.hashValue
    parent = record.parent
    presence = record.presence
    type = record.type
    isFolder = record.type == .folder
    isPlaced = presence != .purged && record.type != .settings
    shot = Shot(record)
    decoded = record.streams.contains { $0.extents.count > 64 } ? record : nil
    (hasStreams, successor) = (!record.streams.isEmpty, record.successor)
    isSheltering =
      type == .envelope || successor != nil
      || (isFolder ? !record.heads(of: Field.lock).isEmpty : record[Field.origin] != nil)
  }

  var record: Record {
    get throws { try decoded ?? Record(decoding: bytes) }
  }
}
