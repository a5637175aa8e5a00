import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferBlocks

struct HeapTests {
  @Test func onlyTheOwnerRecognisesABlockAndOnlyAsItsKind() throws {
    let (mine, theirs) = (try TestHeap().keys, try TestHeap().keys)
    for kind in BlockKind.allCases {
      let name = mine.mint(kind).name
      #expect(mine.recognize(name, as: BlockKind.allCases)?.kind == kind)
      #expect(mine.recognize(name, as: BlockKind.allCases.filter { $0 != kind }) == nil)
      #expect(theirs.recognize(name, as: BlockKind.allCases) == nil)
    }
  }

  @Test func theCopiesOfARootNeverShareAFolder() {
    for _ in 0..<1000 {
      let keys = BlockKeys(naming: .random(), epochs: [(.zero, .random())], cipher: .preferred)
      #expect(Set(keys.folders(for: .root)).count == 2)
    }
  }

  @Test func checkingCoversThePaddingAndTheSize() throws {
    let test = try TestHeap()
    let copies = test.keys.mintPair(.root)
    try test.heap.write([1, 2], as: copies)
    let paths = copies.map { test.heap.path(of: $0.name) }
    try test.files.flipByte(of: paths[0], at: test.heap.geometry.blockSize - 100)
    try test.files.put(test.files.contents(of: paths[1]) + [0], at: paths[1])
    for (block, cause) in zip(copies, [BlockDamage.Cause.altered, .wrongSize]) {
      #expect(try BlockReader(test.heap).message(in: block) == [1, 2])
      #expect(throws: BlockDamage(block.name, cause)) { try BlockReader(test.heap).check(block) }
    }
  }

  @Test func aLackOfRightsIsNotDamage() throws {
    let test = try TestHeap()
    let stream = try test.pack([[1]])[0]
    try test.files.setReadFault(.denied, at: test.files.paths()[0])
    #expect(throws: SystemError.self) { try test.reads(stream, as: [1]) }
  }

  @Test func straysAreIgnoredAndOnlyDraftsAreSwept() throws {
    let test = try TestHeap()
    let name = test.keys.mint(.data, in: 0xab).name
    for path in ["00/\(name)", "ab/\("\(name)".uppercased())", "ab/notes", "ab/\(draftPrefix)1"] {
      try test.files.put([1], at: test.heap.root.appending(path))
    }
    test.heap.resetTimes()
    try test.heap.sweepDrafts()
    #expect(try test.heap.names().isEmpty && test.files.paths().count == 3)
    #expect(
      try test.files.status(of: "/s/blocks/ab", followingLinks: false)?.modified == Heap.fixedTime)
  }

  @Test func waitingForALockCanBeCancelled() throws {
    let heap = try TestHeap().heap
    func holding(_ exclusively: Bool, _ body: () throws -> Void) throws {
      try heap.holding(
        .catalog, exclusively: exclusively, until: Cancellation { true }, waiting: {}, body)
    }
    try holding(false) { try holding(false) {} }
    #expect(throws: Cancelled.self) { try holding(false) { try holding(true) {} } }
    try holding(true) {}
  }

  @Test func noChangeToAHeaderPassesForTheOriginal() throws {
    let secret = StoreSecret()
    let header = Header(geometry: .standard, cost: .standardArgon2id, secret: secret)
    let (name, bytes) = header.copies[0]
    #expect(header.belongs(to: secret) && !header.belongs(to: StoreSecret()))
    func read(_ bytes: [UInt8], named name: String) throws -> HeaderFiles {
      let files = SimulatedFiles()
      try files.put(bytes, at: FilePath("/s/\(name)"))
      return try HeaderFiles(in: "/s", files: files) { $0.reachesFloor }
    }
    #expect(try read(bytes, named: name).headers == [header])
    // The last byte only tells the copies apart.
    for index in bytes.indices.dropLast() {
      for bit in [1, 128] as [UInt8] {
        var altered = bytes
        altered[index] ^= bit
        #expect(try read(altered, named: name).faults == [name: .damaged])
        let renamed = try read(altered, named: Header.fileName(of: altered))
        #expect(!renamed.headers.contains { $0.belongs(to: secret) })
      }
    }
  }
}
