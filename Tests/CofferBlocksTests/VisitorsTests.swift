import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferBlocks

struct VisitorsTests {
  let folder: TemporaryFolder
  let room: Room
  let files = DiskFiles()
  let block: FilePath

  init() throws {
    folder = try TemporaryFolder()
    room = Room(in: folder.path, blockSize: 1, files: files)
    try room.makeFolders()
    block = room.tree.appending("0/0")
    let draft = try files.draft(block)
    try draft.finish(time: Room.fixedTime)
    try draft.name(replacing: false)
  }

  /// With no patience at all. `heldUp` is called as each wait begins.
  private func visitors(heldUp: @escaping () -> Void) -> Visitors {
    let none = Visitors.Patience(seen: .zero, unseen: .zero, suspected: .zero)
    return Visitors(room: room, patience: none, stop: .never, heldUp: heldUp)
  }

  private func openBlock() { #expect((try? files.hold(block, for: .reading)) != nil) }

  @Test func listingTheFoldersHoldsNothingUp() throws {
    var waits = 0
    let visitors = visitors { waits += 1 }
    let earlier = visitors.watch(room.tree)
    #expect(try room.places() == ["0/0"])
    try visitors.waitUntilGone(from: room.tree, earlier: earlier)
    #expect(waits == 0)
  }

  @Test func oneThatStaysAndReadsNothingIsGivenUp() throws {
    var noted: [Bool?] = []
    try visitors { noted.append(try? room.isRaised(.visited)) }
      .waitUntilGone(from: room.tree, isEntered: { true })
    #expect(try noted == [true] && !room.isRaised(.visited))
  }

  @Test(arguments: [false, true])
  func aReaderIsTakenForAVisitorOnlyIfItOpensAnotherFile(goesOn: Bool) throws {
    var noted: [Bool?] = []
    let visitors = visitors {
      noted.append(try? room.isRaised(.visited))
      if goesOn { openBlock() }
    }
    let earlier = visitors.watch(room.tree)
    openBlock()
    try visitors.waitUntilGone(from: room.tree, earlier: earlier)
    #expect(try noted == (goesOn ? [false, true] : [false]) && !room.isRaised(.visited))
  }
}
