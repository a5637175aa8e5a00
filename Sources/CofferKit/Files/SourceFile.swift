import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferMedia
import CofferSystem

/// A fault in a file outside the store. It fails that file, and the work goes on with the next.
struct SourceFault: Classified, CustomStringConvertible {
  let error: CofferError

  var classified: CofferError { error }
  var description: String { error.description }

  init(_ kind: CofferError.Kind, _ description: String) { error = CofferError(kind, description) }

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
  /// Whether what has been read starts like a picture or a film.
  private(set) var isMedia = false

  init(_ path: FilePath, in files: any FileLayer) throws {
    self.path = path
    let file = try SourceFault.watching { try files.open(path) }
    self.file = file
    status = try SourceFault.watching(file.status)
    guard status.kind == .file else {
      throw SourceFault(.invalid, "\(path) is not a regular file. Name a file, or pipe it in.")
    }
  }

  func read(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    let count = try SourceFault.watching { try file.read(into: &buffer, range, at: offset) }
    if offset == 0 { isMedia = MediaFormat(startingWith: buffer[range].prefix(count)) != nil }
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

extension StreamReader {
  func read(
    _ file: StoredFile, range: Range<Int>? = nil, meter: Meter?,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    try read(file.stream, under: file.key, range: range) { bytes in
      try meter?.advance(by: bytes.count)
      try sink(bytes)
    }
  }

  /// Whether `source` gives exactly the bytes of `file`.
  func matches(_ file: StoredFile, _ source: StreamPacker.Source, meter: Meter?) throws -> Bool {
    struct Differs: Error {}
    var buffer = [UInt8](repeating: 0, count: 1)
    defer { buffer.wipe() }
    do {
      try read(file, meter: meter) { stored in
        if buffer.count < stored.count { buffer = [UInt8](repeating: 0, count: stored.count) }
        let count = try source(&buffer, 0..<stored.count)
        guard buffer[..<count].compare(stored) == 0 else { throw Differs() }
      }
    } catch is Differs {
      return false
    }
    return try source(&buffer, 0..<1) == 0
  }
}

extension OpenRecord {
  /// A file's content, or one of an item's attachments.
  func file(attachment name: Name?, at path: ItemPath) throws -> StoredFile {
    guard let value = try name.map({ try attachment($0, at: path) }) ?? self[Field.content] else {
      throw CofferError(
        .invalid,
        "'\(path)' is a \(record.type.rawValue.utf8.printable), not a file. "
          + "Use 'coffer get', or name an attachment with --attachment.")
    }
    return try reading("'\(path)'") { try file(in: value) }
  }
}
