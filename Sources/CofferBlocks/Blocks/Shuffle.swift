import CofferCrypto
import CofferSystem

/// Puts a new file with the same name and bytes in place of every block outside the room, in random order, so that
/// what the file system notes about a block no longer says when it was written. It needs no key.
///
/// Its user keeps every writer out: a block that was removed meanwhile would come back.
package struct Shuffle {
  private typealias Copy = (name: BlockName, bytes: [UInt8])

  /// The most bytes, and about the most names, that are in memory at once.
  private static let batchBytes = 32 << 20
  private let roundSize: Int
  private let heap: Heap

  package init(_ heap: Heap, roundSize: Int = 1 << 16) {
    self.heap = heap.placed(.outside)
    self.roundSize = roundSize
  }

  /// - Parameters:
  ///   - advance: Told, before each block, how many there are in all. It may throw to stop.
  ///   - left: Told of each block or folder that cannot be read, and so stays as it is.
  /// - Returns: How many blocks were rewritten.
  package func run(advance: (Int) throws -> Void, left: (FilePath, any Error) -> Void) throws -> Int
  {
    try heap.makeFolders()
    var folders: [UInt8] = []
    var total = 0
    for number in UInt8.min ... .max {
      do {
        total += try heap.namesOutside(in: [number]).count
        folders.append(number)
      } catch {
        left(heap.path(ofFolder: number), error)
      }
    }
    try heap.sweepDrafts(in: folders)
    // After a failure too, or the folders that were not reached would stand out.
    defer { heap.touchFolders() }

    // A salted hash deals the names into rounds, which is a random order that needs no list of all.
    let (salt, rounds) = (Random.bytes(32), total / roundSize + 1)
    let batchSize = min(64, draftBatchSize, Self.batchBytes / heap.geometry.blockSize)
    var count = 0
    for round in 0..<rounds {
      var waiting = try folders.flatMap { number in
        try heap.namesOutside(in: [number]).filter {
          sha256(salt + $0.encoded).prefix(4).reduce(0) { $0 << 8 | Int($1) } % rounds == round
        }
      }
      waiting.shuffle()
      while !waiting.isEmpty {
        var batch: [Copy] = []
        while batch.count < batchSize, let name = waiting.popLast() {
          try advance(total)
          do { batch.append((name, try heap.bytes(of: name))) } catch {
            left(heap.path(of: name), error)
          }
        }
        try rewrite(batch)
        count += batch.count
      }
    }
    return count
  }

  /// Without a key a block cannot be checked, so each new file is read back from the disk while
  /// the bytes are still at hand to write it again.
  private func rewrite(_ batch: [Copy]) throws {
    var unproven = batch
    for _ in 0..<3 where !unproven.isEmpty {
      try heap.publish(unproven.map { try heap.draft($0.name, bytes: $0.bytes) }, replacing: true)
      unproven.removeAll {
        (try? heap.bytes(of: $0.name, fromDisk: true))?[...].compare($0.bytes[...]) == 0
      }
    }
    if let copy = unproven.first { throw BlockDamage(copy.name, .altered) }
  }
}
