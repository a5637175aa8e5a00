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
    try perform(
      PutFiles(paths.map { .init(FilePath($0)) }, in: folder, moving: moving, replacing: replacing))
  }

  /// Stores bytes from memory as a file.
  public func put(_ bytes: [UInt8], at path: ItemPath, replacing: Bool = false) throws {
    _ = try perform(
      PutStream(at: path, ifTaken: replacing ? .replace : .refuse), from: source(of: bytes[...]))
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
    try perform(ReadFile(path, attachment: attachment.map { Name($0) }, range: range), to: sink)
  }

  /// Writes a file, an item's attachments or a whole folder into `folder`, under the last part of
  /// `path`. Each file has mode 0600 and appears whole or not at all.
  ///
  /// - Parameters:
  ///   - replacing: Whether a file that is there with other bytes is overwritten.
  ///   - withoutLocation: Whether pictures and films are written as copies that do not say where
  ///     they were taken. One of which no such copy can be made is a failure.
  public func extract(
    _ path: ItemPath, into folder: String, replacing: Bool = false, withoutLocation: Bool = false
  ) throws
    -> Outcome
  {
    try perform(
      Extract(
        [path], into: FilePath(folder), ifTaken: replacing ? .replace : .refuse,
        withoutLocation: withoutLocation))
  }
}
