import CofferBlocks
import CofferCrypto
import CofferSystem

/// A source that has been read and sealed whole. Small ones are, on all cores and ahead of their turn,
/// since opening a file and making its key then take longer than its bytes do.
struct SmallFile: Sendable {
  /// Nil for a file that has grown since it was listed. It is to be read as a large one is.
  typealias Reading = Result<SmallFile?, any Error>

  static let sizeLimit = 1 << 20
  /// One job takes at most so many, and stops once it has ``sizeLimit`` bytes.
  private static let batch = 64

  let content: SealedStream
  let key: Key<Role.Content>
  let date: Instant
  let isMedia: Bool

  /// Gives one reading for each node, in order.
  static func read(_ nodes: [SourceTree.Node], in files: any FileLayer, cipher: Cipher)
    -> Lookahead<Reading>
  {
    Lookahead(
      batches(of: nodes).map { batch in
        { @Sendable in
          var buffer = [UInt8](repeating: 0, count: batch.reduce(0) { max($0, $1.status.size) } + 1)
          defer { buffer.wipe() }
          return batch.map { node in
            Result { try SmallFile(SourceFile(node.source, in: files), &buffer, cipher) }
          }
        }
      })
  }

  private init?(_ source: SourceFile, _ buffer: inout [UInt8], _ cipher: Cipher) throws {
    let count = try source.read(into: &buffer, buffer.indices)
    guard count < buffer.count else { return nil }
    try source.requireUnchanged()
    key = .random()
    content = SealedStream(buffer[..<count], under: key, cipher: cipher)
    (date, isMedia) = (source.status.modified, source.isMedia)
  }

  private static func batches(of nodes: [SourceTree.Node]) -> [ArraySlice<SourceTree.Node>] {
    var batches: [ArraySlice<SourceTree.Node>] = []
    var (start, size) = (0, 0)
    for (end, node) in zip(1..., nodes) {
      size += node.status.size
      guard size >= sizeLimit || end - start == batch || end == nodes.count else { continue }
      batches.append(nodes[start..<end])
      (start, size) = (end, 0)
    }
    return batches
  }
}
