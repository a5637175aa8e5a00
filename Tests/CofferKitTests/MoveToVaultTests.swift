import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferCatalog
@testable import CofferKit
@testable import CofferLedger

struct MoveToVaultTests {
  static let otherPassword = "battery staple"

  let device = TestDevice()
  let shown: Vault
  let hidden: Vault

  init() throws {
    shown = try device.create()
    hidden = try device.store.addVault(password: Password(Self.otherPassword))
  }

  /// Each version of an item, but for where it is and what it is known by.
  private func past(of path: ItemPath, in vault: Vault) throws -> [String] {
    try vault.history(of: path, reveal: true).map { revision in
      let item = revision.item
      let fields = revision.fields.map { "\($0.name)=\($0.value ?? [])" }.sorted()
      return "\(item.path.names.suffix(1)) \(item.created) \(item.modified) \(item.username ?? "") "
        + "\(item.urls) \(item.tags) \(item.isFavorite) \(fields) \(item.attachments) "
        + "\(item.content.map { [$0] } ?? [])"
    }
  }

  /// The ids of all records, edits and streams.
  private func ids(in vault: Vault) throws -> Set<Identifier> {
    let records = try vault.catalog.read {
      try $0.ledgers.flatMap(\.ledger.entries.values).map { try $0.record }
    }
    let edits = records.flatMap(\.edits)
    return Set(records.map(\.id) + edits.map(\.id) + edits.flatMap(\.saw))
      .union(records.flatMap(\.streams).map(\.id))
  }

  @Test func allOfAnItemTravelsAndNoneOfItStays() throws {
    try device.files.put(noise(20_000, seed: 1), at: "/in/scan")
    try shown.add("Mail", [.secret("first"), .username("ann"), .addTag("t"), .addURL("a.org")])
    for step in [
      { try shown.edit("Mail", [.secret("second"), .attach(file: "/in/scan")]) },
      { try shown.move(["Mail"], to: "Mine/Mail")[0] },
      { try shown.move(["Mine/Mail"], to: "Mine/Post")[0] },
    ] {
      device.clock.advance(seconds: 100)
      _ = try step()
    }
    try shown.add(
      "Mine/Token", type: .otp,
      [.secret("otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ")])
    _ = try shown.code(of: "Mine/Token")
    try shown.put(noise(500), at: "Mine/Deep/photo")
    try shown.put(
      Studio.photo(taken: "2020:01:02 03:04:05"), at: "Mine/Deep/photo", replacing: true)
    try shown.makeFolder("Mine/Empty")
    try shown.add("Mine/Old/Trashed", [.secret("kept")])
    try shown.remove(["Mine/Old"], recursively: true)
    try shown.add("Stays", [])
    let paths: [ItemPath] = ["Mine/Post", "Mine/Token", "Mine/Deep/photo"]
    let (pasts, summary) = (try paths.map { try past(of: $0, in: shown) }, try shown.summary())
    let media = try #require(try shown.item(at: "Mine/Deep/photo").media)
    let (thumbnail, before) = (try shown.thumbnail("Mine/Deep/photo"), try ids(in: shown))
    device.clock.advance(seconds: 100)

    #expect(try shown.move(["Mine"], into: hidden).done == 3)
    let moved = try device.afterPowerCut(.everythingUnsynced).open(Self.otherPassword)
    #expect(try paths.map { try past(of: $0, in: moved) } == pasts && pasts[0].count == 4)
    #expect(try moved.summary() == summary.filter { $0.hasPrefix("Mine") })
    #expect(try moved.item(at: "Mine/Deep/photo").media == media)
    #expect(try moved.thumbnail("Mine/Deep/photo") == thumbnail)
    #expect(try moved.code(of: "Mine/Token").text == "287082")
    try moved.restore(revision: 1, of: "Mine/Deep/photo")
    #expect(try moved.bytes(of: "Mine/Deep/photo") == noise(500))
    try moved.restore("Mine/Old")
    #expect(try moved.text(in: "Mine/Old/Trashed") == "kept" && moved.verify().isSound)

    #expect(try shown.paths() == ["Stays"] && shown.trash().isEmpty && shown.files(.data).isEmpty)
    #expect(try ids(in: hidden).isDisjoint(with: before.union(ids(in: shown))))
  }

  @Test func aLongMoveKeepsWhatItHasCopiedWhenItIsStopped() throws {
    let large = [UInt8](repeating: 7, count: shown.catalog.roundSize)
    try shown.put(large, at: "a")
    try shown.put([1, 2], at: "b")
    let isPast = Mutex(false)
    var watched = shown
    watched.monitor.progress = { done, _ in isPast.withLock { $0 = done > large.count } }
    watched.monitor.isCancelled = { isPast.withLock { $0 } }
    #expect(failure { try watched.move(["a", "b"], into: hidden) }?.kind == .cancelled)
    #expect(try shown.paths() == ["a", "b"] && hidden.paths().first == "a")
    #expect(try shown.move(["a", "b"], into: hidden).bytes <= 2)
    #expect(try hidden.paths() == ["a", "b"] && hidden.bytes(of: "a") == large)
  }

  @Test func aDiscreetVaultIsAskedFirstAndTakesItAllIntoTheRoom() throws {
    let device = try RoomyStore().device
    let (shown, hidden) = (try device.open(), try device.open("hidden"))
    try shown.put(noise(60_000), at: "film")
    let blocks = device.blocks
    guard
      case .outgrowsRoom(_, let size)? = failure(of: { try shown.move(["film"], into: hidden) })?
        .reason
    else { throw Malformed() }
    #expect(try device.blocks == blocks && hidden.paths() == ["diary"])
    try device.store.setRoom(size)
    try shown.move(["film"], into: hidden)
    #expect(try hidden.room().grade == .good && hidden.bytes(of: "film") == noise(60_000))
  }

  @Test func aForgottenHistoryStaysForgotten() throws {
    try shown.add("Mail", [.secret("first"), .username("ann")])
    device.clock.advance(seconds: 100)
    try shown.edit("Mail", [.secret("second")])
    try shown.forgetHistory(of: "Mail")
    let before = try past(of: "Mail", in: shown)
    try shown.move(["Mail"], into: hidden)
    #expect(try past(of: "Mail", in: hidden) == before && before.count == 1)
  }

  @Test func whatFadesOrIsDeviceOnlyStaysSo() throws {
    let deadline = device.clock.now.adding(seconds: 3600)
    try shown.add("A/brief", "one", keeping: .fading(deadline))
    try device.put(noise(900), at: "A/here", in: shown, keeping: .deviceOnly)
    try shown.move(["A"], into: hidden)
    #expect(try shown.paths().isEmpty && hidden.item(at: "A/brief").fades?.instant == deadline)
    #expect(try hidden.item(at: "A/here").isDeviceOnly && hidden.bytes(of: "A/here") == noise(900))
    device.clock.advance(seconds: 3600)
    #expect(try hidden.paths() == ["A", "A/here"])
  }

  @Test func whatIsLockedIsLockedThereToo() throws {
    let password = Password("folder words")
    try shown.add("Top/Safe/a", [.secret("1")])
    try shown.put(noise(900), at: "Top/Safe/b")
    let id = try shown.item(at: "Top/Safe/a").id
    try shown.protect(folder: "Top/Safe", with: password)
    for path in ["Top", "Top/Safe/a", ItemPath(id)] {
      #expect(failure { try shown.move([path], into: hidden) }?.kind == .locked)
    }
    try shown.unlock(folder: "Top/Safe", with: password)
    #expect(failure { try shown.move(["Top/Safe/a"], into: hidden) }?.kind == .locked)
    #expect(try hidden.paths().isEmpty)
    try shown.lock()

    for path in [ItemPath(id), "Top"] {
      #expect(try shown.move([path], into: hidden, folderPassword: password).done == 1)
      #expect(try hidden.paths() == ["Top", "Top/Safe"] && hidden.item(at: "Top/Safe").isLocked)
    }
    #expect(try shown.paths().isEmpty && shown.files(.data).isEmpty)
    try hidden.unlock(folder: "Top/Safe", with: password)
    #expect(
      try hidden.text(in: "Top/Safe/a") == "1" && hidden.bytes(of: "Top/Safe/b") == noise(900))
  }

  @Test(arguments: [true, false])
  func aFolderThatIsLockedOnOneSideOnlyIsRefused(isLockedHere: Bool) throws {
    let password = Password("folder words")
    for vault in [shown, hidden] { try vault.add("Safe/a", []) }
    try (isLockedHere ? shown : hidden).protect(folder: "Safe", with: password)
    let error = failure { try shown.move(["Safe"], into: hidden, folderPassword: password) }
    #expect(error?.kind == .conflict && error?.description.contains("Rename") == true)
    #expect(try shown.paths().first == "Safe")
  }

  @Test func aNameThatIsTakenGetsANumber() throws {
    try shown.put([1], at: "P/a.jpg")
    try shown.add("P/Mail", [.secret("mine")])
    try hidden.put([2], at: "P/a.jpg")
    try hidden.add("P/Mail", [.secret("theirs")])
    #expect(try shown.move(["P/a.jpg", "P", "P/Mail"], into: hidden).renamed == 2)
    #expect(try ["P/a.jpg", "P/a (2).jpg"].map { try hidden.bytes(of: $0) } == [[2], [1]])
    #expect(try ["P/Mail", "P/Mail (2)"].map { try hidden.text(in: $0) } == ["theirs", "mine"])
  }

  @Test func whatCannotTravelWholeStays() throws {
    try shown.add("Mail", [.secret("first")])
    try shown.put(noise(900), at: "file")
    #expect(failure { try shown.move(["Mail"], into: device.open()) }?.kind == .invalid)
    var unproven = shown
    unproven.assurance = .quickUnlock
    #expect(failure { try unproven.move(["Mail"], into: hidden) }?.kind == .locked)

    let other = device.copy()
    try other.open().edit("Mail", [.secret("there")])
    try shown.edit("Mail", [.secret("here")])
    try device.overlay(other)
    #expect(failure { try shown.move(["Mail"], into: hidden) }?.kind == .conflict)

    try device.files.put(noise(16 << 10, seed: 9), at: shown.files(of: "file")[0])
    #expect(failure { try shown.move(["file"], into: hidden) }?.kind == .damaged)
    #expect(try shown.paths() == ["file", "Mail"] && hidden.paths().isEmpty)
  }

  /// The shown vault, which runs `interruption` as the last byte of 900 is read back.
  private func interrupted(by interruption: @escaping @Sendable () throws -> Void) -> Vault {
    var watched = shown
    let ends = Mutex(0)
    watched.monitor.progress = { done, _ in
      guard done == 900, ends.withLock({ exchange(&$0, with: $0 + 1) }) == 1 else { return }
      #expect(throws: Never.self, performing: interruption)
    }
    return watched
  }

  @Test func aChangeMeanwhileKeepsTheOriginals() throws {
    try shown.put(noise(900), at: "A/file")
    let watched = interrupted { [device] in try device.open().add("A/late", []) }
    #expect(failure { try watched.move(["A"], into: hidden) }?.kind == .conflict)
    #expect(try shown.paths() == ["A", "A/file", "A/late"])
    try shown.move(["A"], into: hidden)
    #expect(try hidden.paths() == ["A", "A/file", "A/late"] && shown.paths().isEmpty)
  }

  @Test(arguments: ["trashed", "purged", "damaged", "outdated"])
  func anEarlierCopyCountsOnlyWhileItIsWhole(fate: String) throws {
    try shown.put(noise(900), at: "A/file")
    let watched = interrupted { [device] in try device.open().add("A/late", []) }
    try #require(failure { try watched.move(["A"], into: hidden) } != nil)
    switch fate {
    case "damaged": try device.files.put(noise(16 << 10), at: hidden.files(of: "A/file")[0])
    case "outdated": try shown.put([7], at: "A/file", replacing: true)
    default: try hidden.remove(["A/file"], purging: fate == "purged")
    }
    let (bytes, path): (_, ItemPath) = (
      try shown.bytes(of: "A/file"),
      ["damaged", "outdated"].contains(fate) ? "A/file (2)" : "A/file"
    )
    try shown.move(["A/file"], into: hidden)
    #expect(try hidden.bytes(of: path) == bytes)
  }

  @Test func aCopyThatTheDiskSpoilsKeepsItsOriginal() throws {
    try shown.put(noise(40_000), at: "a")
    try shown.put(noise(40_000, seed: 1), at: "b")
    var watched = shown
    watched.monitor.progress = { [device, hidden] _, _ in
      for block in (try? hidden.files(of: "b")) ?? [] {
        try? device.files.put(noise(16 << 10), at: block)
      }
    }
    #expect(failure { try watched.move(["a", "b"], into: hidden) }?.kind == .damaged)
    #expect(try shown.bytes(of: "b") == noise(40_000, seed: 1) && shown.paths() == ["a", "b"])
  }

  @Test func aPowerCutAtAnyStepLosesNothingAndARerunMakesNoTwins() throws {
    try shown.add("A/Mail", [.secret("mine")])
    try shown.put(noise(900), at: "A/file")
    try shown.add("A/here", "bound", keeping: .deviceOnly)
    try hidden.add("A/Mail", "theirs", keeping: .deviceOnly)
    _ = try device.files.syncVolume(of: "/")
    func open(_ device: TestDevice) throws -> (Vault, Vault) {
      (try device.open(), try device.open(Self.otherPassword))
    }
    let (originals, finished) = (try shown.summary(), try open(device.copy()))
    try finished.0.move(["A"], into: finished.1)
    let wanted = try finished.1.summary()
    try #require(wanted.count == 4)

    for step in 0... {
      let cut = device.copy()
      let (from, to) = try open(cut)
      cut.files.inject(.powerCut, atStep: cut.files.steps + step)
      let isDone = (try? from.move(["A"], into: to)) != nil
      for loss in [Loss.seeded(step), step.isMultiple(of: 2) ? .nothing : .everythingUnsynced] {
        let after = cut.afterPowerCut(loss)
        let (from, to) = try open(after)
        let left = try from.summary()
        #expect(try left == originals || to.summary() == wanted, "step \(step), \(loss)")
        #expect(left.isEmpty || !isDone, "step \(step), \(loss)")
        if !left.isEmpty { try from.move(["A"], into: to) }
        let last = try open(after.afterPowerCut(.everythingUnsynced))
        #expect(try last.0.paths().isEmpty && last.1.summary() == wanted, "step \(step), \(loss)")
      }
      if !cut.files.faultFired { return #expect(isDone && step > 10) }
    }
  }
}
