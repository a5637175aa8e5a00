import CofferCrypto
import CofferSystem

/// Opens streams, or any range of them, on all cores and in constant memory. One thread drives it.
///
/// It gives out only bytes that have been authenticated. Damage throws ``BlockDamage``, or
/// `Unauthentic` when sound blocks hold the wrong bytes.
package final class StreamReader {
  /// What one job works with.
  ///
  /// It is `Sendable` because it is handed to a job and not touched until the job returns it.
  private final class Worker: @unchecked Sendable {
    let extents: ExtentReader
    var sealed = [UInt8](repeating: 0, count: StoredStream.sealedChunkSize)
    var plain: [UInt8] = []

    init(_ extents: ExtentReader) { self.extents = extents }

    deinit { plain.wipe() }

    /// Each chunk's own tag covers every byte that is given out, so the pages' tags add nothing
    /// until a chunk fails. Then they say which block is at fault, and lead to any other copy.
    func openQuickly(_ chunks: Range<Int>, of stream: StoredStream, key: ChunkKey) throws {
      extents.blocks.checksTags = false
      let isSound = (try? open(chunks, of: stream, key: key)) != nil
      extents.blocks.checksTags = true
      if !isSound { try open(chunks, of: stream, key: key) }
    }

    func open(_ chunks: Range<Int>, of stream: StoredStream, key: ChunkKey) throws {
      let needed = chunks.count * StoredStream.chunkSize
      if plain.count < needed {
        plain.wipe()
        plain = [UInt8](repeating: 0, count: needed)
      }
      let cipher = ChunkCipher(key)
      for index in chunks {
        let size = min(StoredStream.chunkSize, stream.size - index * StoredStream.chunkSize)
        let start = index * StoredStream.sealedChunkSize
        try extents.read(start..<start + size + tagSize, of: stream, into: &sealed)
        try cipher.open(
          sealed[..<(size + tagSize)], index: index, isLast: size < StoredStream.chunkSize,
          into: &plain, at: (index - chunks.lowerBound) * StoredStream.chunkSize)
      }
    }
  }

  /// The most chunks that one job opens.
  private static let batch = 32
  /// How many jobs a long read comes to have under way. Each waits for the disk on a file of its
  /// own, so this is its read-ahead. It starts with fewer, so that its first bytes come soon.
  private static let readAhead = 8

  private let makeWorker: () -> Worker
  private let fromDisk: Bool
  private var spare: [Worker] = []

  /// - Parameter fromDisk: Whether to pass by the page cache, to learn what the disk holds.
  package init(_ heap: Heap, keys: BlockKeys, fromDisk: Bool = false) {
    self.fromDisk = fromDisk
    makeWorker = { Worker(ExtentReader(heap, keys: keys, fromDisk: fromDisk)) }
  }

  /// The damaged blocks that other copies have made up for.
  package var damage: Set<BlockDamage> { Set(spare.flatMap(\.extents.damage)) }

  /// Passes `range` of the plaintext, by default all of it, to `sink` in order.
  package func read(
    _ stream: StoredStream, under key: Key<Role.Content>, range wanted: Range<Int>? = nil,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    let range = (wanted ?? 0..<stream.size).clamped(to: 0..<stream.size)
    guard !range.isEmpty else { return }
    let chunkKey = key.chunks(of: stream.id, cipher: stream.cipher)
    // Reading to the end opens the last chunk even when it is empty, as only that proves the end.
    let last =
      (range.upperBound - (range.upperBound == stream.size ? 0 : 1)) / StoredStream.chunkSize
    let chunks = range.lowerBound / StoredStream.chunkSize..<last + 1

    func emit(_ done: (worker: Worker, chunks: Range<Int>)) throws {
      defer { spare.append(done.worker) }
      let start = done.chunks.lowerBound * StoredStream.chunkSize
      let part = range.clamped(to: start..<done.chunks.upperBound * StoredStream.chunkSize)
      try sink(done.worker.plain[part.lowerBound - start..<part.upperBound - start])
    }

    let isQuick = !fromDisk && chunks.count > Self.batch
    let pipeline = Pipeline<(Worker, Range<Int>)>()
    for batch in Self.batches(chunks, of: stream) {
      let worker = spare.popLast() ?? makeWorker()
      let open: @Sendable () throws -> (Worker, Range<Int>) = {
        try (isQuick ? worker.openQuickly : worker.open)(batch, stream, chunkKey)
        return (worker, batch)
      }
      if let done = batch == chunks ? try open() : try pipeline.submit(open) {
        try emit(done)
        if pipeline.depth < Self.readAhead { pipeline.depth += 1 }
      }
    }
    while let done = try pipeline.next() { try emit(done) }
  }

  /// Where it can, a batch ends with a block. The kernel then sees each file read from its start to
  /// its end by one reader, and reads ahead of that.
  private static func batches(_ chunks: Range<Int>, of stream: StoredStream) -> [Range<Int>] {
    let size = StoredStream.sealedChunkSize
    var edges = stream.extents.map { ($0.start + size - 1) / size }[...]
    var batches: [Range<Int>] = []
    var first = chunks.lowerBound
    while chunks.upperBound - first > batch {
      let near = edges.prefix { $0 <= first + batch }
      let end = near.last.flatMap { $0 > first ? $0 : nil } ?? first + batch
      batches.append(first..<end)
      (first, edges) = (end, edges.dropFirst(near.count))
    }
    return batches + [first..<chunks.upperBound]
  }
}
