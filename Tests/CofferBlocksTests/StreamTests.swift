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
