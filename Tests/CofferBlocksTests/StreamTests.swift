import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferBlocks

struct StreamTests {
  static let chunk = StoredStream.chunkSize

  @Test(arguments: Cipher.allCases)
  func sizesAroundEveryBoundaryComeBack(cipher: Cipher) throws {
    let test = try TestHeap(cipher: cipher)
    let geometry = test.heap.geometry
    let edges = [
      1, geometry.pageCapacity - tagSize, geometry.capacity - 2 * tagSize, Self.chunk,
      16 * Self.chunk, 32 * Self.chunk, 64 * Self.chunk,
    ]
    let sizes = edges.flatMap { [$0 - 1, $0, $0 + 1] }
    let contents = sizes.map { Array(noise[..<$0]) }
    let alone = try contents.prefix(12).flatMap { try test.pack([$0]) }
    for stream in alone + (try test.pack(contents)) {
      #expect(try test.reads(stream, as: noise[..<stream.size]), "\(stream.size)")
      #expect(try StoredStream(decoding: stream.encoded[...]) == stream)
    }
    #expect(alone.map(\.size) == Array(sizes.prefix(12)))
    #expect(alone[6...8].map(\.blocks.count) == [1, 1, 2])
  }

  @Test(arguments: Cipher.allCases)
  func aStreamSealedInMemoryComesBack(cipher: Cipher) throws {
    let test = try TestHeap(cipher: cipher)
    let packer = StreamPacker(test.heap, keys: test.keys, kind: .data)
    let sizes = [0, 1, Self.chunk - 1, Self.chunk, Self.chunk + 1, 3 * Self.chunk]
    let streams = try sizes.map {
      try packer.pack(SealedStream(noise[7..<7 + $0], under: test.key, cipher: cipher))
    }
    try packer.finish()
    for (size, stream) in zip(sizes, streams) {
      #expect(try test.reads(stream, as: noise[7..<7 + size]), "\(size)")
      #expect(try StoredStream(decoding: stream.encoded[...]) == stream)
    }
  }

  @Test(arguments: [4 << 10, 1 << 20, 4 << 20])
  func aLongReadComesBackWhereverItsBlocksEnd(blockSize: Int) throws {
    let test = try TestHeap(blockSize: blockSize)
    let stream = try test.pack([Array(noise[..<300_000]), noise])[1]
    #expect(try test.reads(stream, as: noise[...]))
    #expect(try test.reads(stream, 1_500_000..<4_900_000, as: noise[1_500_000..<4_900_000]))
  }

  @Test func anyRangeComesBack() throws {
    let test = try TestHeap()
    let size = 33 * Self.chunk
    let stream = try test.pack([Array(noise[..<size])])[0]
    let edges = [-5, 0, 1, Self.chunk - 1, Self.chunk, 32 * Self.chunk + 1, size - 1, size, .max]
    for (index, start) in edges.enumerated() {
      for end in edges[index...] {
        #expect(try test.reads(stream, start..<end, as: noise[(start..<end).clamped(to: 0..<size)]))
      }
    }
  }

  @Test(arguments: [true, false])
  func manyBatchesOfBlocksAreDurableOnceFinished(supportsSyncVolume: Bool) throws {
    let test = try TestHeap(blockSize: 4 << 10)
    test.files.supportsSyncVolume = supportsSyncVolume
    let stream = try test.pack([Array(noise[..<1_200_000])])[0]
    let disk = test.files.afterPowerCut(.everythingUnsynced)
    #expect(try test.reads(stream, as: noise[..<1_200_000], on: disk))
  }

  @Test func aFolderLeftUnsyncedByAKilledWriterIsSyncedByTheNext() throws {
    for resetsTimes in [false, true] {
      let test = try TestHeap()
      let block = test.keys.mint(.root)
      let folder = test.heap.path(of: block.name).parent
      try test.files.delete(folder)
      try test.files.makeFolder(folder)
      if resetsTimes { test.heap.resetTimes() }
      try test.heap.write([1], as: [block])
      #expect(test.files.afterPowerCut(.everythingUnsynced).paths().count == 1)
    }
  }

  @Test func aStreamCannotBeCutShortOrReordered() throws {
    let test = try TestHeap()
    let whole = try test.pack([Array(noise[..<(2 * Self.chunk + 9)])])[0]
    let sealed = try ExtentReader(test.heap, keys: test.keys).bytes(of: whole.extents)
    let step = StoredStream.sealedChunkSize
    let packer = StreamPacker(test.heap, keys: test.keys, kind: .data)
    let swapped = try packer.pack(
      sealed: sealed[step..<2 * step] + sealed[..<step] + sealed[(2 * step)...], at: 0)
    try packer.finish()
    for (size, extents) in [(Self.chunk, whole.extents), (9, whole.extents), (whole.size, swapped)]
    {
      let forged = StoredStream(id: whole.id, cipher: whole.cipher, size: size, extents: extents)
      #expect(throws: Unauthentic.self) { try test.reads(forged, as: []) }
    }
  }

  @Test func aDamagedPageSparesTheRestOfItsBlock() throws {
    let test = try TestHeap()
    let streams = try test.pack([Array(noise[..<70_000]), [1, 2, 3]])
    try test.files.flipByte(of: test.files.paths()[0], at: 0)
    #expect(throws: BlockDamage(streams[0].blocks[0], .altered)) {
      try test.reads(streams[0], as: [])
    }
    #expect(try test.reads(streams[1], as: [1, 2, 3]))
  }

  @Test(arguments: Cipher.allCases)
  func aLongReadSkipsThePagesTagsAndStillGivesOutNothingAltered(cipher: Cipher) throws {
    let test = try TestHeap(cipher: cipher)
    let content = noise[..<(40 * Self.chunk)]
    let stream = try test.pack([Array(content)])[0]
    let (block, pageSize) = (stream.blocks[18], test.heap.geometry.pageSize)
    let start = try #require(stream.extents.first { $0.block == block }).start
    let path = test.heap.path(of: block)

    try test.files.flipByte(of: path, at: pageSize - 1)
    #expect(try test.reads(stream, as: content))
    #expect(throws: BlockDamage(block, .altered)) {
      try test.reads(stream, start..<start + 1, as: [])
    }
    #expect(throws: BlockDamage(block, .altered)) {
      try StreamReader(test.heap, keys: test.keys, fromDisk: true).read(stream, under: test.key) {
        _ in
      }
    }

    try test.files.flipByte(of: path, at: pageSize - 1)
    try test.files.flipByte(of: path, at: 5)
    var given: [UInt8] = []
    #expect(throws: BlockDamage(block, .altered)) {
      try StreamReader(test.heap, keys: test.keys).read(stream, under: test.key) { given += $0 }
    }
    #expect(given.count <= start && given[...].compare(content.prefix(given.count)) == 0)
  }

  @Test func aLongReadTurnsToTheOtherCopy() throws {
    let test = try TestHeap()
    let content = noise[..<(40 * Self.chunk)]
    let packer = StreamPacker(test.heap, keys: test.keys, kind: .segment)
    let stream = try packer.packTwice(Array(content), under: test.key)
    try packer.finish()
    for first in stream.extents.filter({ $0.start == 0 }) {
      try test.files.flipByte(of: test.heap.path(of: first.block), at: first.offset)
      #expect(try test.reads(stream, as: content))
      try test.files.flipByte(of: test.heap.path(of: first.block), at: first.offset)
    }
  }

  @Test func twoCopiesDamagedInDifferentBlocksMakeAWhole() throws {
    let test = try TestHeap(blockSize: 4 << 10)
    let packer = StreamPacker(test.heap, keys: test.keys, kind: .segment)
    let stream = try packer.packTwice(Array(noise[..<6000]), under: test.key)
    try packer.finish()
    #expect(Set(stream.blocks).count == 4)
    for index in [0, 3] { try test.files.delete(test.heap.path(of: stream.blocks[index])) }
    #expect(try test.reads(stream, as: noise[..<6000]))
    try test.files.delete(test.heap.path(of: stream.blocks[1]))
    #expect(throws: BlockDamage.self) { try test.reads(stream, as: []) }
  }
}
