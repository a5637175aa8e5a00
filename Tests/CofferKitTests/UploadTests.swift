import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct UploadTests {
  let device = TestDevice()
  let vault: Vault

  init() throws { vault = try device.create() }

  private func lake(_ seed: Int) -> (path: ItemPath, bytes: [UInt8]) {
    ("lake.jpg", noise(10_000, seed: seed))
  }

  @Test func namesakesAreKeptAndTheSameBytesStoredOnce() throws {
    try vault.add("a", [.secret("one")])
    let first = try vault.upload([lake(1), lake(2), lake(1), ("a", [1]), ("Trip/empty", [])])
    #expect(first.map(\.fate) == [.added, .renamed, .identical, .renamed, .added])
    let blocks = device.blocks
    let again = try vault.upload([lake(2), lake(1), ("Trip/empty", [])])
    #expect(again.allSatisfy { $0.fate == .identical } && device.blocks == blocks)
    #expect(again.map(\.id) == [first[1].id, first[2].id, first[4].id])
    #expect(try vault.upload([lake(1), lake(3)]).map(\.fate) == [.identical, .renamed])
    #expect(try vault.bytes(of: "lake (3).jpg") == lake(3).bytes && vault.text(in: "a") == "one")
    #expect(
      try vault.paths() == [
        "Trip", "Trip/empty", "a", "a (2)", "lake (2).jpg", "lake (3).jpg", "lake.jpg",
      ])
    #expect(try vault.verify().isSound)
  }

  @Test func aCopyThatIsKeptOtherwiseStandsForNone() throws {
    try vault.upload([lake(1)])
    #expect(try vault.upload([lake(1)], keeping: .deviceOnly).map(\.fate) == [.renamed])
    #expect(try vault.item(at: "lake (2).jpg").isDeviceOnly)
    #expect(try vault.upload([lake(1)], keeping: .deviceOnly).map(\.fate) == [.identical])
  }

  @Test(arguments: [39_999, 40_001])
  func aStreamOfAnotherLengthLeavesNothing(count: Int) throws {
    let date = Timestamp(Instant(seconds: 0))
    let request = PutStreams(
      [.init(["a"], date: date, size: 30_000), .init(["b"], date: date, size: 10_000)], in: .top)
    let blocks = device.blocks
    #expect(
      failure { try vault.perform(request, from: source(of: noise(count)[...])) } == .wrongLength)
    #expect(try vault.paths().isEmpty && device.blocks == blocks)
  }

  @Test func theFolderIsTakenWhereItIsAtTheCommit() throws {
    try vault.perform(MakeFolder("Trip"))
    let folder = ItemPath(try vault.item(at: "Trip").id)
    try vault.upload([lake(1)], in: folder) { [vault] in
      _ = try vault.perform(RenameItem(folder, to: "Journey"))
    }
    #expect(try vault.paths() == ["Journey", "Journey/lake.jpg"])
  }

  @Test func whatLooksOrIsNamedLikeAPictureIsExaminedAfterwards() throws {
    let stored = try vault.upload([("photo", Studio.photo()), lake(1), ("letter.txt", [65])])
    #expect(stored.map(\.isMedia) == [true, true, false])
    try vault.perform(ExamineFiles([ItemPath(stored[0].id)]))
    #expect(try vault.perform(GetThumbnails(of: [stored[0].id])).compactMap(\.self).count == 1)
  }
}
