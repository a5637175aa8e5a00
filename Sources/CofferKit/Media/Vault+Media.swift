import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

/// Pictures and films.
extension Vault {
  /// The most thumbnails that one call gives.
  package static let thumbnailBatchLimit = 1000

  /// A page of the pictures and films in a folder, at any depth. What is in the trash or in a
  /// locked folder is not there.
  ///
  /// - Parameter range: Which tiles, counted from the newest. It may reach past the last.
  package func timeline(in folder: ItemPath, favoritesOnly: Bool, range: Range<Int>) throws
    -> Timeline
  {
    try read { snapshot in
      var folders: [Identifier]?
      if !folder.names.isEmpty {
        try snapshot.requireOpen(folder)
        folders = try snapshot.target(folder).map(\.id)
      }
      let scope = TimelineIndex.Scope(folders: folders, isFavoritesOnly: favoritesOnly)
      let index = snapshot.consult(Timelines.self) { $0.index(of: scope, in: snapshot.tree) }
      return index.page(range, in: snapshot.tree)
    }
  }

  /// For each id, an upright JPEG of at most `MediaJob.thumbnailSide` pixels a side. Nil where there is no such item in
  /// sight, or its thumbnail is missing or damaged. Items in the trash have theirs.
  package func thumbnails(of ids: [String]) throws -> [[UInt8]?] {
    guard ids.count <= Self.thumbnailBatchLimit else {
      throw CofferError(
        .invalid, "That is more than \(Self.thumbnailBatchLimit) thumbnails. Ask for them in parts."
      )
    }
    return try holdingBlocks {
      let entries = try read { snapshot in
        ids.map { Identifier(hex: $0.utf8).flatMap { snapshot.tree.entries[$0] } }
      }
      let reader = self.reader()
      return try entries.map { entry in
        try monitor.cancellation.check()
        guard let entry, entry.shot != nil else { return nil }
        return try reader.thumbnail(of: storage.open(entry).file(attachment: nil, at: .top))
      }
    }
  }

  /// The type and size of a picture or a film as browsers get it. If it has to be converted, this
  /// waits for that, and reports progress.
  package func preview(of path: ItemPath) throws -> Preview {
    try withPreview(of: path) { file, format, conversion in
      // Browsers play a QuickTime film only if it is called MP4.
      let shown: MediaFormat =
        conversion == nil && format != .quickTime ? format : format.kind == .film ? .mp4 : .jpeg
      return Preview(mimeType: shown.mimeType, size: conversion?.size ?? file.stream.size)
    }
  }

  /// Passes `sink` the bytes that ``preview(of:)`` describes. Only the chunks that hold `range` are
  /// opened.
  package func readPreview(
    of path: ItemPath, range: Range<Int>?, to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    try withPreview(of: path) { file, _, conversion in
      let range = range ?? 0..<Int.max
      guard let conversion else {
        return try reader().source(of: file, at: path, meter: Meter(monitor, total: nil))(
          range, sink)
      }
      try conversion.read(range) {
        try monitor.cancellation.check()
        try sink($0)
      }
    }
  }

  /// Forgets every converted preview with its key, and stops the conversions under way.
  package func dropPreviews() { state.previews.drop { _ in true } }

  /// Reads the facts and makes the thumbnails of the files in sight that have not been examined.
  /// It commits as it goes, and is quick when there are none.
  ///
  /// - Parameter again: Whether to include those that were found to be no picture or film.
  /// - Returns: How many thumbnails were made, and the files that could not be decoded.
  package func catchUpMedia(again: Bool) throws -> Outcome {
    try holdingBlocks {
      try examine(again: again) { tree in tree.entries.values.filter { $0.type == .file } }
    }
  }

  /// Examines files that have just been stored. They are safe already, so what goes wrong here is
  /// only worth a notice.
  func examineStored(_ ids: [Identifier]) throws {
    guard !ids.isEmpty else { return }
    do {
      let outcome = try examine(again: false) { tree in ids.compactMap { tree.entries[$0] } }
      for failure in outcome.failures {
        monitor.notice("'\(failure.subject)' is stored, but has no thumbnail. \(failure.error)")
      }
    } catch  where CofferError(error).kind != .cancelled {
      monitor.notice(
        "The files are stored, but not all have thumbnails. \(CofferError(error)) "
          + "'coffer thumbnails' makes the rest.")
    }
  }

  /// Forgets notes, and examines their items anew. The caller holds the blocks lock.
  func remakeThumbnails(of notes: [Identifier: [MediaNote]]) throws {
    guard !notes.isEmpty else { return }
    try Intake(self, total: nil).commit { transaction in
      for (id, notes) in notes {
        guard var record = try transaction.snapshot.tree.entries[id]?.record else { continue }
        for note in notes { record.forget(note) }
        try transaction.save(record)
      }
      return ((), [])
    }
    try examineStored(Array(notes.keys))
  }

  private func examine(again: Bool, _ choose: (Tree) -> [Entry]) throws -> Outcome {
    let tree = try read { $0.tree }
    let subjects = try choose(tree).compactMap { entry -> Examination.Subject? in
      guard entry.shot == nil, tree.isLive(entry) else { return nil }
      let open = try storage.open(entry)
      guard let content = open.record.content, again || open.record.note(on: content.stream) == nil
      else { return nil }
      let path = tree.path(of: entry)
      return Examination.Subject(
        id: entry.id, path: path, side: tree.shelter(of: entry.id).side,
        file: try open.file(attachment: nil, at: path))
    }
    // Files of one time are seen together, so their thumbnails should lie together.
    let examination = try Examination(subjects.sorted { $0.file.date > $1.file.date }, in: self)
    try examination.run()
    return examination.outcome
  }

  private func withPreview<Result>(
    of path: ItemPath, _ body: (StoredFile, MediaFormat, Conversion?) throws -> Result
  ) throws -> Result {
    try holdingBlocks {
      let entry = try read { try $0.item(path) }
      let file = try storage.open(entry).file(attachment: nil, at: path)
      guard let facts = file.facts else {
        throw CofferError(
          .invalid,
          "'\(path)' is not known to be a picture or a film. If it is one, run 'coffer thumbnails'."
        )
      }
      if facts.suitsBrowsers { return try body(file, facts.format, nil) }
      let conversion = try state.previews.conversion(
        of: PreviewCache.Source(item: entry.id, content: file.stream.id),
        spillingInto: store.environment.scratchFolder, until: monitor.cancellation
      ) { conversion, stop in
        let meter = Meter(monitor, total: file.stream.size)
        do {
          try MediaWorker(store.environment.workerSettings, until: stop).convert(
            facts, size: file.stream.size, from: reader().source(of: file, at: path, meter: meter)
          ) { try conversion.write($1, at: $0) }
        } catch let failure as MediaWorker.Failure {
          throw CofferError(.failed, "'\(path)' cannot be shown, but can be extracted. \(failure)")
        }
      }
      return try body(file, facts.format, conversion)
    }
  }
}

extension StreamReader {
  /// Nil if the file has none, or it is damaged.
  func thumbnail(of file: StoredFile) throws -> [UInt8]? {
    guard let thumbnail = file.thumbnail else { return nil }
    var bytes: [UInt8] = []
    do { try read(thumbnail, under: file.key) { bytes += $0 } } catch
      where error is BlockDamage || error is Unauthentic
    {
      return nil
    }
    return bytes
  }
}
