import CofferCrypto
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
  package let type: ItemType
  package let isFolder: Bool
  /// Whether it has a place in the tree, live or trashed.
  package let isPlaced: Bool
  package let hasStreams: Bool
  /// Whether one change is all of its history.
  private let isOneEdit: Bool
  /// Nil for a live item that is in the open, and is no picture.
  private let details: Details?

  package convenience init(_ record: Record) { self.init(record, bytes: record.row[...]) }

  /// Reads what ``encoded`` gives.
  package convenience init(decoding bytes: ArraySlice<UInt8>) throws {
    self.init(try Record(decoding: bytes))
  }

  convenience init(row bytes: ArraySlice<UInt8>, find: Chapter.Lookup) throws {
    if let item = try PlainItem(bytes) {
      self.init(item, bytes: bytes)
    } else {
      self.init(try Record(row: bytes, find: find), bytes: bytes)
    }
  }

  private init(_ item: PlainItem, bytes: ArraySlice<UInt8>) {
    (id, type, hasStreams) = (item.row.id, item.row.type, item.row.hasStreams)
    (self.bytes, title, titleHash, parent) = (bytes, item.title, item.title.hashValue, item.parent)
    (isFolder, isPlaced, isOneEdit, details) = (false, true, item.row.editCount == 1, nil)
  }

  private init(_ record: Record, bytes: ArraySlice<UInt8>) {
    let details = Details(record)
    (id, type, self.bytes, parent) = (record.id, record.type, bytes, record.parent)
    (isFolder, hasStreams) = (record.type == .folder, !record.streams.isEmpty)
    isPlaced = details.presence != .purged && record.type != .settings && record.type != .folderKey
    // What is left of an item may lack the edit that named it.
    let isNamed = isPlaced && !details.hasEnvelopes
    title = record[Field.title].map { Name($0.data) } ?? (isNamed ? Name("\(record.id)") : "")
    titleHash = title.hashValue
    isOneEdit = record.history.only?.kind == .change
    self.details = details.isUsual ? nil : details
  }

  package var presence: Record.Presence { details?.presence ?? .live }
  /// If it is trashed, every deletion that may have a part in that.
  package var deletions: [Identifier] { details?.deletions ?? [] }
  package var hasEnvelopes: Bool { details?.hasEnvelopes == true }
  /// The folder key, if all of the record is in one envelope under just that, with no conflict.
  package var soleKey: Identifier? { details?.soleKey }
  /// The keys that a folder is locked with.
  package var locks: [Identifier] { details?.locks ?? [] }
  package var shot: Shot? { details?.shot }
  /// The record that took its place when format 1 changed its protection.
  package var successor: Identifier? { details?.successor }
  /// Whether it says something in a way that only format 1 has.
  var needsMigration: Bool { details?.needsMigration == true }
  var chapters: [Chapter] { details?.decoded?.chapters ?? [] }

  package var record: Record {
    get throws { try details?.decoded ?? Record(decoding: bytes) }
  }

  /// The record by itself, with its chapters.
  var encoded: ArraySlice<UInt8> { details?.decoded?.encoded[...] ?? bytes }

  /// Shows `visit` each present value, without the cost of ``record`` where it has one edit.
  package func forEachValue(_ visit: (_ field: Name, _ data: ArraySlice<UInt8>) -> Void) throws {
    guard isOneEdit else {
      for value in try record.values { visit(value.field, value.data) }
      return
    }
    _ = try PlainRow(bytes) { field, form, data in
      if form != .cleared { visit(Name(bytes[field]), bytes[data]) }
    }
  }
}

/// What few records have.
private final class Details: Sendable {
  let presence: Record.Presence
  let deletions: [Identifier]
  let hasEnvelopes: Bool
  let soleKey: Identifier?
  let locks: [Identifier]
  let shot: Shot?
  let successor: Identifier?
  let needsMigration: Bool
  /// Kept only if it has chapters, or a large file, in which a seek would else decode all extents again.
  let decoded: Record?

  init(_ record: Record) {
    let marks = record.history.marks
    presence = record.presence
    deletions = presence == .live || presence == .purged ? [] : marks.filter(\.isDeletion).map(\.id)
    hasEnvelopes = !record.envelopes.isEmpty
    let sole = record.envelopes.count == 1 && record.history.count == 0 ? record.envelopes[0] : nil
    soleKey = sole.flatMap { $0.seal.fade == nil && !$0.hasConflict ? $0.seal.lock : nil }
    locks = record.type == .folder ? record.locks : []
    shot = Shot(record)
    successor = marks.last { $0.kind == .move }?.successor
    needsMigration = Format1.isShape(of: record)
    let isLarge = !record.chapters.isEmpty || record.streams.contains { $0.extents.count > 64 }
    decoded = isLarge ? record : nil
  }

  var isUsual: Bool {
    presence == .live && !hasEnvelopes && locks.isEmpty && shot == nil && successor == nil
      && !needsMigration && decoded == nil
  }
}
