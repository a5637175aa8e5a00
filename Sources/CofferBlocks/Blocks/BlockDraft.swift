import CofferSystem

/// A block being written. Naming it dates its folder, and that date is put back in the very next
/// call: before the folder is synced, so that a crash does not show whose folders were written to.
final class BlockDraft: DraftFile {
  private let file: any DraftFile
  private let heap: Heap

  init(_ file: any DraftFile, in heap: Heap) {
    self.file = file
    self.heap = heap
  }

  var path: FilePath { file.path }

  func write(_ bytes: ArraySlice<UInt8>) throws { try file.write(bytes) }
  func bypassCache() { file.bypassCache() }
  func finish(time: Instant?) throws { try file.finish(time: time) }
  func reopen() throws -> any ReadableFile { try file.reopen() }
  func sync() throws { try file.sync() }

  func name(replacing: Bool) throws {
    defer { heap.resetTime(of: path.parent) }
    try file.name(replacing: replacing)
  }
}
