import CofferCrypto
import CofferMedia
import CofferModel
import CofferSystem

/// A record as the catalog keeps it in memory: encoded, with just enough drawn out to place it.
///
/// It is a class so that the large, half-empty tables of a catalog hold only references.
package final class Entry: Row {
  package let id: Identifier
  package let bytes: ArraySlice<UInt8>
  package let title: Name
  /// Worked out on all cores as entries are read, so that building the tree need not touch titles.
  package let titleHash: Int
  /// The folder that the record names, which is not always the one that it is shown in.
  package let parent: Identifier
  package let presence: Record.Presence
  /// If it is trashed, every deletion that may have a part in that.
  package let deletions: [Identifier]
  package let type: ItemType
  package let isFolder: Bool
  /// Whether it has a place in the tree, live or trashed.
  package let isPlaced: Bool
  package let hasEnvelopes: Bool
  /// The keys that a folder is locked with.
  package let locks: [Identifier]
  package let shot: Shot?
  package let hasStreams: Bool
  /// The record that took its place when format 1 changed its protection.
  package let successor: Identifier?
  /// Whether it says something in a way that only format 1 has.
  let needsMigration: Bool
  /// Kept only for a large file, so that a seek in it does not decode all its extents again.
  private let decoded: Record?

  package convenience init(_ record: Record) { self.init(record, bytes: record.encoded[...]) }

  package convenience init(decoding bytes: ArraySlice<UInt8>) throws {
    self.init(try Record(decoding: bytes), bytes: bytes)
  }

  private init(_ record: Record, bytes: ArraySlice<UInt8>) {
    id = record.id
    self.bytes = bytes
    presence = record.presence
    deletions =
      presence == .live || presence == .purged ? [] : record.edits.filter(\.isDeletion).map(\.id)
    type = record.type
    isFolder = record.type == .folder
    isPlaced = presence != .purged && record.type != .settings && record.type != .folderKey
    hasEnvelopes = !record.envelopes.isEmpty
    // What is left of an item may lack the edit that named it.
    let isNamed = isPlaced && !hasEnvelopes
    title = record[Field.title].map { Name($0.data) } ?? (isNamed ? Name("\(record.id)") : "")
    titleHash = title.hashValue
    parent = record.parent
    locks = isFolder ? record.locks : []
    shot = Shot(record)
    decoded = record.streams.contains { $0.extents.count > 64 } ? record : nil
    hasStreams = !record.streams.isEmpty
    successor = record.edits.last { $0.kind == .move }?.successor
    needsMigration = Format1.isShape(of: record)
  }

  package var record: Record {
    get throws { try decoded ?? Record(decoding: bytes) }
  }
}

extension Entry {
  /// What the timeline needs of a picture or a film.
  package final class Shot: Sendable {
    package let facts: MediaFacts
    package let date: Instant
    package let isFavorite: Bool

    package init?(_ record: Record) {
      guard !record.notes.isEmpty, let content = record.content,
        let facts = record.note(on: content.stream)?.facts
      else { return nil }
      self.facts = facts
      date = content.date
      isFavorite = record[Field.favorite] != nil
    }
  }
}
