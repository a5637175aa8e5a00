import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// What has been stored of a Takeout and is not to stay: albums' copies that came before their
/// originals, and what was in Google's trash. Nothing goes that a person has changed, and nothing for
/// good unless it is new and the same bytes have been read back from another item.
struct Surplus {
  private struct Removal: Sendable {
    let file: PictureFolder.File
    /// What has the same bytes.
    let original: PictureFolder.File?
    let isForGood: Bool
    let isCopy: Bool
  }

  private let vault: Vault
  private let start: Instant
  private let reader: StreamReader
  private var removals: [Removal] = []

  /// - Parameter start: When the person began to bring these files in. A copy that was one before stays.
  init(since start: Instant, in vault: Vault) {
    (self.vault, self.start, reader) = (vault, start, vault.catalog.reader(fromDisk: true))
  }

  /// Takes an album's picture if it is a copy, and returns its original.
  mutating func take(
    copy: PictureFolder.File, of candidates: [PictureFolder.File], in album: TakeoutFolder.Album
  ) throws -> PictureFolder.File? {
    guard !candidates.isEmpty, try Self.isUntouched(copy.entry) else { return nil }
    let isNew = try copy.isStored(since: start)
    let isAlbumNew = try album.source.isStored(since: start)
    let original = try candidates.first {
      try $0.entry.id != copy.entry.id && (isNew || isAlbumNew || $0.isStored(since: start))
        && isSame($0, copy)
    }
    guard let original else { return nil }
    removals.append(Removal(file: copy, original: original, isForGood: isNew, isCopy: true))
    return original
  }

  /// Takes a picture whose sidecar says that it was in the trash.
  ///
  /// - Parameter earlier: What the trash has from the same path.
  mutating func take(trashed picture: PictureFolder.File, earlier: [PictureFolder.File]) throws {
    guard try Self.isUntouched(picture.entry) else { return }
    let isNew = try picture.isStored(since: start)
    let original = try earlier.first {
      try isNew && $0.protection.isAlike(picture.protection) && isSame($0, picture)
    }
    removals.append(
      Removal(file: picture, original: original, isForGood: original != nil, isCopy: false))
  }

  /// Adds what it did to `report`, and returns the items that are erased.
  func remove(counting report: inout SidecarReport) throws -> [PictureFolder.File] {
    guard !removals.isEmpty else { return [] }
    let done: [Removal] = try ContentWriter(vault.catalog, total: nil).commit { transaction in
      let due = try removals.filter { try Self.isStillDue($0, in: transaction.snapshot.tree) }
      let (erased, trashed) = (due.filter(\.isForGood), due.filter { !$0.isForGood })
      try transaction.purge(erased.map(\.file.entry))
      try transaction.trash(trashed.map(\.file.entry))
      return (due, [])
    }
    report.copies += done.count(where: \.isCopy)
    report.trashedCopies += done.count { $0.isCopy && !$0.isForGood }
    report.trashed += done.count { !$0.isCopy }
    return done.filter(\.isForGood).map(\.file)
  }

  private static func isStillDue(_ removal: Removal, in tree: Tree) throws -> Bool {
    func present(_ file: PictureFolder.File) throws -> Entry? {
      guard let entry = tree.entries[file.entry.id], entry.isPlaced,
        try entry.record.content?.stream == file.entry.record.content?.stream,
        tree.guarding(entry) == file.protection
      else { return nil }
      return entry
    }
    guard let entry = try present(removal.file), tree.isLive(entry), try isUntouched(entry) else {
      return false
    }
    // It may have become an album's only picture while its sidecar was still to come.
    if !removal.isCopy, entry.shot?.media.albums.isEmpty == false { return false }
    guard let original = removal.original else { return true }
    return try present(original).map { tree.isLive($0) || !removal.isCopy } ?? false
  }

  private static func isUntouched(_ entry: Entry) throws -> Bool {
    try entry.record.edits.count { !$0.id.isDerivedEdit } == 1
  }

  private func isSame(_ kept: PictureFolder.File, _ going: PictureFolder.File) throws -> Bool {
    try vault.monitor.cancellation.check()
    let source = vault.catalog.reader().content(of: try vault.content(of: going))
    return try reader.isSoundCopy(vault.content(of: kept), of: source, meter: nil)
  }
}
