import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// A fault in a file outside the store. It fails that file, and the work goes on with the next.
struct SourceFault: Classified, CustomStringConvertible {
  let error: CofferError

  var classified: CofferError { error }
  var description: String { error.description }

  init(_ error: CofferError) { self.error = error }

  init(_ kind: CofferError.Kind, _ text: String) { self.init(CofferError(kind, text)) }

  init(_ cause: SystemError) { self.init(cause.isMissing ? .notFound : .failed, cause.description) }

  static func watching<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let error as SystemError { throw SourceFault(error) }
  }
}

/// A regular file outside the store, read once from start to end.
final class SourceFile {
  let path: FilePath
  let status: FileStatus
  private let file: any ReadableFile
  private var offset = 0
  /// Whether it is named like a picture or a film, or what has been read starts like one.
  private(set) var isMedia: Bool

  convenience init(_ path: FilePath, in files: any FileLayer) throws {
    try self.init(path, reading: SourceFault.watching { try files.open(path) })
  }

  init(_ path: FilePath, reading file: any ReadableFile) throws {
    (self.path, isMedia) = (path, MediaFormat.isLikely(named: path.name[...]))
    self.file = file
    status = try SourceFault.watching(file.status)
    guard status.kind == .file else {
      throw SourceFault(.invalid, "\(path) is not a regular file. Name a file, or pipe it in.")
    }
  }

  func read(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    let count = try SourceFault.watching { try file.read(into: &buffer, range, at: offset) }
    if offset == 0, MediaFormat(startingWith: buffer[range].prefix(count)) != nil { isMedia = true }
    offset += count
    return count
  }

  /// Throws if what was read may be partly from before a change and partly from after it.
  func requireUnchanged() throws {
    guard try SourceFault.watching(file.status) == status else {
      throw SourceFault(
        .failed, "\(path) changed while it was being read. Try again once it is at rest.")
    }
  }
}

extension ContentWriter {
  func take(_ source: SourceFile, for side: Side) throws -> StoredFile {
    let file = try take(date: source.status.modified, for: side, from: source.read)
    try source.requireUnchanged()
    return file
  }
}
