import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

/// Storing files, and getting them back.
extension Vault {
  /// Stores files and whole folders, with their names and dates, in constant memory.
  ///
  /// A file whose path holds the same bytes already is skipped, so a run that was cut short can be
  /// made again. A file that cannot be stored is named in the outcome and the rest go on; an error
  /// is thrown only when the store itself fails. Links inside folders are not followed.
  ///
  /// - Parameters:
  ///   - moving: Whether to delete each original, once its copy has been read back from the disk.
  ///   - replacing: Whether a file with other bytes is replaced. The old ones stay in its history.
  public func put(
    _ paths: [String], in folder: ItemPath = .top, moving: Bool = false, replacing: Bool = false
  ) throws -> Outcome {
    try put(paths.map { (FilePath($0), nil) }, in: folder, moving: moving, replacing: replacing)
  }

  /// Stores bytes from memory as a file.
  public func put(_ bytes: [UInt8], at path: ItemPath, replacing: Bool = false) throws {
    _ = try put(at: path, replacing: replacing, from: source(of: bytes[...]))
  }

  /// Passes a file's bytes to `sink`, in order and only once they are authenticated.
  ///
  /// - Parameters:
  ///   - attachment: The name of one of the item's attachments, to read that.
  ///   - range: The part to read. Only the chunks that hold it are opened.
  ///   - sink: An error that it throws stops the reading, and comes out as a ``CofferError``.
  public func read(
    _ path: ItemPath, attachment: String? = nil, range: Range<Int>? = nil,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    try read(path, attachmentNamed: attachment.map { Name($0) }, range: range, to: sink)
  }

  /// Writes a file, an item's attachments or a whole folder into `folder`, under the last part of
  /// `path`. Each file has mode 0600 and appears whole or not at all.
  ///
  /// - Parameter replacing: Whether a file that is there with other bytes is overwritten.
  public func extract(_ path: ItemPath, into folder: String, replacing: Bool = false) throws
    -> Outcome
  {
    try extract(path, intoFolder: FilePath(folder), replacing: replacing)
  }

  /// - Parameter sources: Each with the title to give it in place of its own name.
  package func put(
    _ sources: [(FilePath, title: Name?)], in folder: ItemPath, keeping: Keeping = .usual,
    moving: Bool, replacing: Bool
  ) throws -> Outcome {
    try holdingBlocks {
      let folder = try read { snapshot in
        try snapshot.requireOpen(folder)
        return snapshot.spelling(of: folder)
      }
      let shelter = try shelter(for: keeping)
      let put = Put(
        try SourceTree(sources, in: folder, isMoving: moving, for: self), into: self,
        shelter: shelter, isMoving: moving)
      do { try put.run(replacing: replacing) } catch {
        throw put.outcome.interrupted(by: error, done: "stored")
      }
      return put.outcome
    }
  }

  /// Stores a stream that can be read only once. Without a `date` it gets the present one.
  package func put(
    at path: ItemPath, keeping: Keeping = .usual, date: Timestamp? = nil, replacing: Bool,
    from source: StreamPacker.Source
  ) throws
    -> Outcome
  {
    try holdingBlocks {
      let shelter = try shelter(for: keeping)
      let (path, existing) = try read { snapshot in
        try path.validate()
        let path = snapshot.spelling(of: path)
        return (path, try snapshot.file(at: path, keeping: shelter).found)
      }
      let intake = Intake(self, total: nil)
      if let existing, !replacing {
        let stored = try storage.open(existing).file(attachment: nil, at: path)
        let isSame = try reading("'\(path)'") {
          try reader().matches(stored, source, meter: intake.meter)
        }
        guard isSame else { throw CofferError.differs(path) }
        return Outcome(identical: 1)
      }
      var isMedia: Bool?
      let file = try intake.discardingOnError {
        try intake.take(date: date?.instant ?? now, for: shelter.side) { buffer, range in
          let count = try source(&buffer, range)
          isMedia = isMedia ?? (MediaFormat(startingWith: buffer[range].prefix(count)) != nil)
          return count
        }
      }
      let id = try intake.commit { transaction in
        guard
          let entry = try transaction.save(
            file, at: path, replacing: existing?.id, keeping: shelter)
        else {
          throw Snapshot.taken(path, byFolder: false)
        }
        return (entry.id, [file])
      }
      // The stream is stored and cannot be read again, so stopping now must not look like failure.
      do { try examineStored(isMedia == true ? [id] : []) } catch
        where CofferError(error).kind == .cancelled
      {}
      return Outcome(done: 1, bytes: file.stream.size)
    }
  }

  package func read(
    _ path: ItemPath, attachmentNamed name: Name?, range: Range<Int>?,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    try holdingBlocks {
      let file = try read { try storage.open($0.item(path)).file(attachment: name, at: path) }
      let meter = Meter(
        monitor, total: (range ?? 0..<Int.max).clamped(to: 0..<file.stream.size).count)
      try reading("'\(path)'") {
        try reader().read(file, range: range, meter: meter, to: sink)
      }
    }
  }

  package func extract(_ path: ItemPath, intoFolder folder: FilePath, replacing: Bool) throws
    -> Outcome
  {
    try holdingBlocks {
      let plan = try read { try ExtractionPlan(path, into: folder, from: $0) }
      if plan.passedOver > 0 {
        let count =
          plan.passedOver == 1
          ? "1 item that is not a file was" : "\(plan.passedOver) items that are not files were"
        monitor.notice("\(count) left out. 'coffer export' writes those.")
      }
      for folder in plan.locked { monitor.notice(Self.leftOut(locked: folder)) }
      let extraction = Extraction(plan, from: self, replacing: replacing)
      do { try extraction.run() } catch {
        throw extraction.outcome.interrupted(by: error, done: "written")
      }
      return extraction.outcome
    }
  }
}
