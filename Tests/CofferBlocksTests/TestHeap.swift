import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferBlocks

/// A heap on a simulated disk, with one owner's keys.
struct TestHeap {
  let files = SimulatedFiles()
  let heap: Heap
  let keys: BlockKeys
  let key = Key<Role.Content>.random()

  init(blockSize: Int = 128 << 10, cipher: Cipher = .preferred) throws {
    heap = Heap(in: "/s", geometry: try #require(Geometry(blockSize: blockSize)), files: files)
    keys = BlockKeys(naming: .random(), epochs: [(.random(), .random())], cipher: cipher)
    try files.putFolder("/s")
    try heap.makeFolders()
  }

  func pack(_ contents: [[UInt8]]) throws -> [StoredStream] {
    let packer = StreamPacker(heap, keys: keys, kind: .data)
    let streams = try contents.map { bytes in
      var rest = bytes[...]
      return try packer.pack(under: key) { buffer, range in
        let part = rest.prefix(range.count)
        buffer.overwrite(at: range.lowerBound, with: part)
        rest = rest.dropFirst(part.count)
        return part.count
      }
    }
    try packer.finish()
    return streams
  }

  /// Whether the stream, or a range of it, reads as `expected`.
  func reads(
    _ stream: StoredStream, _ range: Range<Int>? = nil, as expected: ArraySlice<UInt8>,
    on disk: SimulatedFiles? = nil
  ) throws -> Bool {
    var bytes: [UInt8] = []
    let heap = Heap(in: heap.store, geometry: heap.geometry, files: disk ?? files)
    try StreamReader(heap, keys: keys).read(stream, under: key, range: range) { bytes += $0 }
    return bytes[...].compare(expected) == 0
  }
}

let noise = {
  var generator = SeededGenerator(seed: 1)
  return generator.bytes(5 << 20)
}()
