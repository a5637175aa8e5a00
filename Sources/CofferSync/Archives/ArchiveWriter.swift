import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Streams a vault into an archive.
package struct ArchiveWriter {
  private let vault: LocalVault
  private let kind: ArchiveKind
  private let salt: [UInt8]
  private let key: Key<Role.Archive>
  private let table: KeyTable?

  /// - Parameter table: For the standard kind.
  package init(
    of vault: LocalVault, kind: ArchiveKind, salt: [UInt8], key: Key<Role.Archive>,
    table: KeyTable? = nil
  ) {
    (self.vault, self.kind, self.salt, self.key, self.table) = (vault, kind, salt, key, table)
  }

  /// Returns whether all of the vault went into it whole.
  ///
  /// - Parameter opener: The keys of the slot that is in use, which can check it.
  package func write(
    withDeviceOnly: Bool, opener: SlotKeys, to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws -> Bool {
    try VaultImage.lend(
      of: vault, withKeys: kind != .device, withDeviceOnly: withDeviceOnly, opener: opener
    ) {
      try write($0, to: sink)
    }
  }

  /// The chunks hold the inventory, the blocks end to end, zeros, and the inventory again.
  private func write(
    _ image: VaultImage,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws -> Bool {
    let inventory = image.inventory.encoded(under: key.kek)
    let (names, blockSize) = (image.inventory.blocks, image.inventory.header.geometry.blockSize)
    let size = Preamble.chunkSize
    let head = sequence(first: 1) { 2 * $0 }.first { $0 * size >= inventory.count } ?? 1
    let blocks = paddedCount(names.count + (2 * head * size + blockSize - 1) / blockSize)
    let preamble = Preamble(
      kind: kind, salt: salt, table: table, inventoryChunks: head,
      chunks: blocks * blockSize / size, key: key)
    let tableBytes = table?.bytes ?? []
    let (chunkKey, tail) = (key.chunks, preamble.chunks - head)
    let spare = SpareBuffers()

    @Sendable func seal(_ chunks: Range<Int>) throws -> (sealed: [UInt8], isSound: Bool) {
      var (plain, isSound) = ([UInt8](), true)
      if chunks.lowerBound < head || chunks.lowerBound >= tail {
        let start = chunks.lowerBound - (chunks.lowerBound < head ? 0 : tail)
        plain = Array(inventory.dropFirst(start * size).prefix(chunks.count * size))
      } else {
        let first = (chunks.lowerBound - head) * size / blockSize
        for name in names.dropFirst(first).prefix(chunks.count * size / blockSize) {
          let block = try image.bytes(of: name)
          if plain.isEmpty { plain = block.bytes } else { plain += block.bytes }
          isSound = isSound && block.isSound
        }
      }
      plain += repeatElement(0, count: chunks.count * size - plain.count)
      var sealed = spare.take(chunks.count * Preamble.sealedChunkSize)
      let cipher = ChunkCipher(chunkKey)
      for (offset, index) in chunks.enumerated() {
        cipher.seal(
          plain[offset * size..<(offset + 1) * size], index: index,
          isLast: index == preamble.chunks - 1,
          into: &sealed, at: offset * Preamble.sealedChunkSize)
      }
      return (sealed, isSound)
    }

    let meter = Meter(vault.catalog.monitor, total: preamble.chunks * Preamble.sealedChunkSize)
    let pipeline = Pipeline<(sealed: [UInt8], isSound: Bool)>()
    var isSound = true
    var output = WholePages()
    func emit(_ done: (sealed: [UInt8], isSound: Bool)) throws {
      try meter.advance(by: done.sealed.count)
      try output.add(done.sealed, to: sink)
      isSound = isSound && done.isSound
      spare.give(done.sealed)
    }
    try output.add(preamble.bytes + tableBytes, to: sink)
    let step = max(blockSize, 1 << 20) / size
    for part in [0..<head, head..<tail, tail..<preamble.chunks] {
      for first in stride(from: part.lowerBound, to: part.upperBound, by: step) {
        let chunks = first..<min(first + step, part.upperBound)
        if let done = try pipeline.submit({ try seal(chunks) }) { try emit(done) }
      }
    }
    while let done = try pipeline.next() { try emit(done) }
    try sink(output.rest[...] + tableBytes + preamble.bytes)
    return isSound
  }
}

/// Rounds a number of blocks up to a multiple of 16 that has at most four significant bits, so an
/// archive's size tells little more than its order of magnitude, at a cost of at most an eighth.
func paddedCount(_ blocks: Int) -> Int {
  let step = max(16, 1 << max(0, Int.bitWidth - blocks.leadingZeroBitCount - 4))
  return (blocks + step - 1) / step * step
}
