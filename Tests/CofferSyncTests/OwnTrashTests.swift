import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// What a sync would have taken from the device that receives it.
struct OwnTrashTests {
  let pair: Pair
  let photo: ItemPath = "Pictures/photo"

  init() throws { pair = try Pair() }

  private func request(_ removal: Removal) throws {
    switch removal {
    case .madeDeviceOnly: _ = try pair.a.perform(EditItem(photo, [], keeping: .deviceOnly))
    case .madeFading:
      _ = try pair.a.perform(
        EditItem(photo, [], keeping: .fading(pair.a.now.adding(seconds: 3600))))
    case .locked: try pair.a.protect(folder: "Pictures", with: Password("folder"))
    default: try pair.a.remove([photo], purging: true)
    }
  }

  private func take(_ removal: Removal) throws {
    try request(removal)
    #expect(pair.notices.all.count { $0.contains("Each other device keeps a copy") } == 1)
    try pair.a.sync(pair.remote)
    #expect(try pair.b.sync(pair.remote).kept == 1)
  }

  @Test(arguments: [Removal.purged, .madeDeviceOnly, .madeFading, .locked])
  func itOutlastsACompactionAndComesBack(removal: Removal) throws {
    try take(removal)
    try pair.b.compact()
    #expect(try pair.b.trash().map(\.keptBecause) == [removal] && pair.a.trash().isEmpty)
    #expect(try pair.newcomer().trash().isEmpty)
    #expect(try pair.b.bytes(of: pair.b.restore(photo).path) == Pair.photo)
    #expect(try pair.b.trash().isEmpty && pair.b.verify().isSound)
  }

  @Test(arguments: [Removal.purged, .madeDeviceOnly, .madeFading])
  func aFileStaysWholeIfItsLaterFormNeverArrives(removal: Removal) throws {
    let password = Password("folder")
    try pair.a.protect(folder: "Pictures", with: password)
    try pair.a.unlock(folder: "Pictures", with: password)
    try pair.a.sync(pair.remote)
    for path in pair.paths(.data) { pair.remote.files[path] = nil }
    try pair.b.sync(pair.remote)
    try request(removal)
    for vault in [pair.a, pair.b] { try vault.sync(pair.remote) }
    try pair.b.unlock(folder: "Pictures", with: password)
    #expect(try pair.b.bytes(of: pair.b.restore(photo).path) == Pair.photo)
  }

  @Test func theOnlyWholeFormOfAFileGoesOnlyByNameOrWithItsItem() throws {
    try request(.locked)
    try pair.a.sync(pair.remote)
    for path in pair.paths(.data) { pair.remote.files[path] = nil }
    try pair.b.sync(pair.remote)
    pair.devices[1].clock.isSynchronized = true
    pair.devices[1].clock.advance(seconds: 100 * 86_400)
    #expect(try pair.b.emptyTrash() == 0 && !pair.b.verify().isSound)
    #expect(pair.notices.all.count { $0.hasPrefix("1 item is whole only in") } == 2)
    try pair.b.compact()
    let kept = try #require(try pair.b.trash().first)
    #expect(kept.keptBecause == .contentPending && kept.expires == nil)

    let (named, whole) = (try pair.devices[1].copy().unlock(), try pair.devices[1].copy().unlock())
    try named.remove([photo], purging: true)
    try whole.remove(["Pictures"], recursively: true)
    try whole.emptyTrash()
    #expect(try named.trash().isEmpty && whole.trash().isEmpty)
    try pair.b.restore(photo, to: "copy")
    #expect(try pair.b.bytes(of: "copy") == Pair.photo)
  }

  @Test func anItemWhosePathIsTakenComesBackWithItsFolderUnderAFreeName() throws {
    try take(.purged)
    try pair.b.put([1], at: photo)
    try pair.b.restore("Pictures")
    #expect(try pair.b.bytes(of: photo) == [1])
    #expect(try pair.b.bytes(of: "Pictures/photo (2)") == Pair.photo)
  }

  @Test func aLockedFolderThatHasReturnedUnderAnEarlierNameIsNotCopied() throws {
    let (third, password) = (try pair.newcomer(), Password("folder"))
    try request(.locked)
    for vault in [pair.a, pair.b, third] {
      try vault.sync(pair.remote)
      try vault.unlock(folder: "Pictures", with: password)
    }
    try pair.a.move(["Pictures"], to: "Photos")
    try pair.meet()
    try pair.a.remove(["Photos"], recursively: true, purging: true)
    for vault in [pair.a, pair.b, third] { try vault.sync(pair.remote) }
    try third.restore("Pictures")
    for vault in [third, pair.b] { try vault.sync(pair.remote) }
    #expect(try pair.b.restore("Photos").isProtected && pair.b.trash().isEmpty)
    #expect(try pair.b.paths() == ["Pictures", "Pictures/photo", "mail"])
  }

  @Test func restoringEverythingNamesAFolderOfWhichOnlyAPasswordIsKept() throws {
    try pair.a.move([photo], to: .top)
    try pair.a.protect(folder: "Pictures", with: Password("folder"))
    try pair.meet()
    try pair.b.unlock(folder: "Pictures", with: Password("folder"))
    try pair.a.changePassword(ofFolder: "Pictures", from: Password("folder"), to: Password("new"))
    for vault in [pair.a, pair.b] { try vault.sync(pair.remote) }
    let error = failure { try pair.b.restore(.top) }
    #expect(error?.description.contains("earlier password of 'Pictures'") == true)
  }

  /// Each device has locked the file, and this one has only its own form of it.
  @Test(arguments: [true, false])
  func joiningTwoLocksKeepsTheFormOfAFileThatIsHere(isJoinedHere: Bool) throws {
    let (theirs, mine) = (Password("theirs"), Password("mine"))
    try pair.a.protect(folder: "Pictures", with: theirs)
    try pair.b.protect(folder: "Pictures", with: mine)
    func syncWithoutTheirFile() throws {
      try pair.a.unlock(folder: "Pictures", with: theirs)
      try pair.a.sync(pair.remote)
      let late = try pair.a.blocks(of: photo)
      for path in pair.paths(.data) where late.contains(where: { $0 == BlockName(leading: path) }) {
        pair.remote.files[path] = nil
      }
      try pair.b.sync(pair.remote)
    }
    try syncWithoutTheirFile()
    try pair.b.unlock(folder: "Pictures", with: theirs)
    try pair.a.sync(pair.remote)
    try (isJoinedHere ? pair.b : pair.a).edit(photo, [.favorite(true)])
    if !isJoinedHere { try syncWithoutTheirFile() }
    try pair.b.compact()
    #expect(try pair.b.trash().map(\.keptBecause) == [.contentPending])
    let opened = try pair.b.proceed(OpenFolders(with: mine))
    #expect(try opened.bytes(of: opened.restore(photo, to: "copy").path) == Pair.photo)
  }

  @Test func anEarlierPasswordComesBackForACopyWhoseFolderHasNoLockLeft() throws {
    let password = Password("folder")
    try pair.a.protect(folder: "Pictures", with: password)
    try pair.meet()
    for vault in [pair.a, pair.b] { try vault.unlock(folder: "Pictures", with: password) }
    try request(.madeDeviceOnly)
    for vault in [pair.a, pair.b] { try vault.sync(pair.remote) }
    try pair.b.unprotect(folder: "Pictures", with: password)
    try pair.a.changePassword(ofFolder: "Pictures", from: password, to: Password("new"))
    for vault in [pair.a, pair.b] { try vault.sync(pair.remote) }
    #expect(try pair.b.restore("Pictures").path == "Pictures")
    let opened = try pair.b.proceed(OpenFolders(with: password))
    #expect(try opened.bytes(of: opened.restore(photo).path) == Pair.photo)
  }

  @Test func itGoesAfterThirtyDaysOfThisDevicesClock() throws {
    let (clock, blocks) = (pair.devices[1].clock, try pair.b.blocks(of: photo))
    clock.isSynchronized = true
    clock.advance(seconds: 100 * 86_400)
    try take(.purged)
    clock.advance(seconds: 30 * 86_400 - 1)
    #expect(try pair.b.trash().map(\.path) == [photo])
    clock.advance(seconds: 1)
    #expect(try pair.b.trash().isEmpty)
    try pair.b.compact()
    #expect(try !blocks.contains(where: pair.b.heap.contains))
  }

  @Test func theTrashCountsFromWhenThisDeviceSawTheDeletion() throws {
    try pair.a.remove([photo])
    try pair.a.sync(pair.remote)
    let clock = pair.devices[1].clock
    clock.isSynchronized = true
    clock.advance(seconds: 100 * 86_400)
    try pair.b.sync(pair.remote)
    #expect(try pair.b.trash().map(\.expires?.instant) == [clock.now.adding(seconds: 30 * 86_400)])
  }
}
