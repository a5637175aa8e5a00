import CofferSystem

/// What is to be written to one file: a stored file's bytes, or a copy of them without a position.
struct ExtractedContent {
  let size: Int
  let read: (_ sink: (ArraySlice<UInt8>) throws -> Void) throws -> Void

  /// Whether a file on the disk has just these bytes.
  func isIn(_ path: FilePath, _ status: FileStatus, of files: any FileLayer) throws -> Bool {
    struct Differs: Error {}
    guard status.kind == .file, status.size == size else { return false }
    let file = try SourceFile(path, in: files)
    var buffer: [UInt8] = []
    defer { buffer.wipe() }
    do {
      try read { part in
        if buffer.count < part.count { buffer = [UInt8](repeating: 0, count: part.count) }
        let count = try file.read(into: &buffer, 0..<part.count)
        guard buffer[..<count].compare(part) == 0 else { throw Differs() }
      }
    } catch is Differs { return false }
    return true
  }
}
