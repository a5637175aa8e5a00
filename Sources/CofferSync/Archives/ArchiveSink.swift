import CofferSystem

/// Passes an archive on to where it is written, having first said how large it will be. The size
/// is read from the stream, so it is known on either side of the agent's socket.
package final class ArchiveSink {
  private let expect: (Int) throws -> Void
  private let sink: (ArraySlice<UInt8>) throws -> Void
  /// The first bytes, which are held back until the whole preamble is among them.
  private var start: [UInt8] = []

  /// - Parameter expect: Takes the archive's size, and throws to refuse it.
  package init(
    expect: @escaping (Int) throws -> Void, write: @escaping (ArraySlice<UInt8>) throws -> Void
  ) {
    self.expect = expect
    self.sink = write
  }

  package convenience init(_ draft: any DraftFile) {
    draft.bypassCache()
    self.init(expect: draft.expect, write: draft.write)
  }

  package func write(_ bytes: ArraySlice<UInt8>) throws {
    if start.count >= Preamble.size { return try sink(bytes) }
    start += bytes
    if start.count < Preamble.size { return }
    if let preamble = try Preamble(Array(start.prefix(Preamble.size)), of: "The archive") {
      try expect(preamble.fileSize)
    }
    try sink(start[...])
  }
}
