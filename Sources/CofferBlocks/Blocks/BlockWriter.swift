import CofferSystem

/// Two buffers that one job at a time works in.
///
/// It is `Sendable` because it is handed to a job and not touched again until the job returns it.
final class Workspace: @unchecked Sendable {
  var input: [UInt8]
  var output: [UInt8]

  init(input: Int, output: Int) {
    self.input = [UInt8](repeating: 0, count: input)
    self.output = [UInt8](repeating: 0, count: output)
  }

  deinit { input.wipe() }
}

/// Writes many blocks: fills and writes them on all cores, and publishes them in batches while
/// the next are being written. One thread drives it.
final class BlockWriter {
  /// So many stay in the page cache, since a small addition is often read again at once.
  private static let cachedBlocks = 16

  private let heap: Heap
  private let writing = Pipeline<(Workspace, any DraftFile)>()
  private let publishing = Pipeline<Void>(depth: 1)
  private var drafts: [any DraftFile] = []
  private var spare: [Workspace] = []
  /// The blocks that ``discard(keeping:)`` may remove.
  private var started: [BlockName] = []

  init(_ heap: Heap) { self.heap = heap }

  /// A workspace with room for a block's payload and for the block.
  func takeBuffer() -> Workspace {
    spare.popLast() ?? Workspace(input: heap.geometry.capacity, output: heap.geometry.blockSize)
  }

  /// Starts a block, whose bytes `fill` puts in the workspace's output.
  func write(
    _ name: BlockName, using workspace: Workspace, fill: @escaping @Sendable (Workspace) -> Void
  ) throws {
    started.append(name)
    let isBulk = started.count > Self.cachedBlocks
    let done = try writing.submit { [heap] in
      fill(workspace)
      return (workspace, try heap.draft(name, bytes: workspace.output, isBulk: isBulk))
    }
    if let done { try collect(done) }
  }

  /// Returns once every block that was started is durable under its name.
  func finish() throws {
    while let done = try writing.next() { try collect(done) }
    try publishing.next()
    try heap.publish(drafts)
    drafts = []
  }

  /// Removes the blocks written since the last call, but for `kept`. What cannot be removed is
  /// only wasted space.
  func discard(keeping kept: Set<BlockName> = []) {
    writing.abandon()
    publishing.abandon()
    drafts = []
    try? heap.remove(started.filter { !kept.contains($0) }, durably: false)
    started = []
  }

  private func collect(_ done: (workspace: Workspace, draft: any DraftFile)) throws {
    spare.append(done.workspace)
    drafts.append(done.draft)
    // The first batches are small, so that the disk starts on them soon.
    guard drafts.count >= min(draftBatchSize, max(32, started.count / 4)) else { return }
    let batch = drafts
    drafts = []
    try publishing.submit { [heap] in try heap.publish(batch) }
  }
}
