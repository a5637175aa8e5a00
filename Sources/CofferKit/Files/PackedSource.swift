import CofferCodecs
import CofferExchange
import CofferSystem

/// A file in a ZIP archive, read once from its start.
///
/// It is `Sendable` only to be a `ReadableFile`. ``Storing`` reads all of an archive on one thread.
final class PackedSource: ReadableFile, @unchecked Sendable {
  private let node: SourceTree.Node
  private let stream: ByteStream

  init(_ node: SourceTree.Node, _ entry: ZipArchive.PackedFile, in archive: ZipArchive) throws {
    self.node = node
    stream = try Self.blaming(node.source) { try archive.open(entry) }
  }

  func status() -> FileStatus { node.status }

  func read(into buffer: inout [UInt8], _ range: Range<Int>, at offset: Int) throws -> Int {
    try Self.blaming(node.source) { try stream.read(into: &buffer, range) }
  }

  func evict() {}

  private static func blaming<Result>(_ path: FilePath, _ body: () throws -> Result) throws
    -> Result
  {
    do { return try body() } catch  where !(error is Cancelled) {
      throw SourceFault(CofferError(reading: error).introduced(by: "\(path):"))
    }
  }
}
