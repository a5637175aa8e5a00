import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferCatalog
@testable import CofferKit
@testable import CofferLedger

struct LongHistoryTests {
  enum Place: CaseIterable { case open, locked, deviceOnly, fading }

  private static func note(_ number: Int) -> String {
    "note \(number) " + String(repeating: "x", count: 20_000)
  }

  private static func make(_ place: Place, on device: TestDevice) throws -> Vault {
    var vault = try device.create()
    try vault.add("F/note", type: .note, [.field("notes", note(0))])
    switch place {
    case .open: break
    case .locked:
      try vault.protect(folder: "F", with: Password("folder password"))
      vault = try vault.proceed(OpenFolders(with: Password("folder password")))
    case .deviceOnly: try vault.perform(EditItem("F/note", [], keeping: .deviceOnly))
    case .fading:
      let deadline = device.clock.now.adding(seconds: 9 * 86_400)
      try vault.perform(EditItem("F/note", [], keeping: .fading(deadline)))
    }
    return vault
  }

  private func written(on device: TestDevice, by work: () throws -> Void) rethrows -> Int {
    let before = Set(device.blocks)
    try work()
    return Set(device.blocks).subtracting(before).count
  }

  @Test(arguments: Place.allCases) func anEditWritesNoEarlierVersionAgain(place: Place) throws {
    let device = TestDevice()
    let vault = try Self.make(place, on: device)
    let counts = try (1...25).map { number in
      try written(on: device) { try vault.edit("F/note", [.field("notes", Self.note(number))]) }
    }
    #expect(counts == Array(repeating: 6, count: 25))
    #expect(try written(on: device) { try vault.edit("F/note", [.addTag("x")]) } == 2)

    var again = try device.unlock()
    if place == .locked {
      again = try again.proceed(OpenFolders(with: Password("folder password")))
    }
    let notes = try again.history(of: "F/note", reveal: true).map { $0.fields[0].value }
    #expect(notes == (Array(0...25) + [25]).map { Array(Self.note($0).utf8) })
    #expect(try again.verify().isSound)
  }

  @Test func aPurgeLeavesNoChapter() throws {
    let vault = try Self.make(.open, on: TestDevice())
    for number in 1...5 { try vault.edit("F/note", [.field("notes", Self.note(number))]) }
    try vault.remove(["F/note"], purging: true)
    #expect(try vault.files(.segment) == [])
  }

  @Test func aCodeAddsNoVersion() throws {
    let device = TestDevice()
    let vault = try device.create()
    let added = try vault.add(
      "token", type: .otp, [.field("otp", "otpauth://hotp/a?secret=GEZDGNBV&counter=0")])
    device.clock.now = device.clock.now.adding(seconds: 60)
    #expect(try (0..<300).map { _ in try vault.code(of: "token").counter } == Array(0..<300))
    #expect(try !vault.record(at: "token").chapters.isEmpty)
    let again = try device.unlock()
    let history = try again.history(of: "token", reveal: true)
    #expect(history.count == 1 && history[0].item.modified == added.modified)
    #expect(history[0].fields[0].value?.includes(Array("counter=300".utf8)) == true)
    #expect(try again.code(of: "token").counter == 300)
  }

  @Test func aRecordThatLacksAChapterWaitsForItAndThenKeepsTheRest() throws {
    let device = TestDevice()
    let vault = try Self.make(.open, on: device)
    for number in 1...3 { try vault.edit("F/note", [.field("notes", Self.note(number))]) }
    let second = try vault.record(at: "F/note").chapters[1]
    let shelf = try #require(
      vault.catalog.read { $0.shared.records.segments.first { $0.chapters == [second] }?.segment })
    let whole = device.copy()
    for name in Set(shelf.stream.blocks) { try device.files.delete(vault.heap.path(of: name)) }

    let damaged = try device.unlock()
    #expect(failure { try damaged.text(in: "F/note") }?.kind == .damaged)
    try damaged.add("other", [.secret("x")])
    try damaged.fold()

    let mended = device.copy()
    for name in shelf.stream.blocks {
      let path = vault.heap.path(of: name)
      try mended.files.put(whole.files.contents(of: path), at: path, modified: Heap.fixedTime)
    }
    #expect(try mended.unlock().history(of: "F/note").count == 4)

    try damaged.perform(Repair(acceptingLoss: true))
    let rest = try device.unlock()
    #expect(try rest.text(in: "F/note") == Self.note(3) && rest.history(of: "F/note").count == 3)
    #expect(try rest.verify().isSound)
  }

  /// Replicas that change, forget and merge at random, with values of every size.
  private func replicas(seed: Int) -> [Record] {
    var dice = SeededGenerator(seed: seed)
    var all = Array(repeating: Record(id: .random(), type: .login), count: 3)
    for step in 0..<40 {
      let (index, time) = (dice.number(below: 3), Instant(seconds: Int64(dice.number(below: 5))))
      let field: Name = ["a", "b", "c"][dice.number(below: 3)]
      switch dice.number(below: 12) {
      case let other where other < 3: all[index].merge(all[other])
      case 3: all[index].change([Value(field: field, form: .cleared, data: [])], at: time)
      case 4:
        let before = all[index].values
        _ = all[index].forget(keeping: dice.number(below: 3), at: time)
        #expect(Set(all[index].values.map(\.data)) == Set(before.map(\.data)), "seed \(seed)")
      default:
        let data = ArraySlice(repeating: UInt8(step), count: [1, 5000, 20_000][step % 3])
        all[index].change([Value(field: field, form: .open, data: data)], at: time)
      }
    }
    return all
  }

  @Test func chaptersChangeNothingThatARecordSays() throws {
    for seed in 0..<25 {
      let all = replicas(seed: seed)
      var (one, other) = (all[0], all[2])
      for next in [all[1], all[2]] { one.merge(next) }
      for next in [all[1], all[0]] { other.merge(next) }
      #expect(one.row == other.row, "seed \(seed)")
      #expect(try Record(decoding: one.encoded[...]).row == one.row, "seed \(seed)")
      for field in one.fields {
        let values = one.edits.compactMap { edit in edit.value(of: field).map { (edit.id, $0) } }
        let heads = Set(values.map(\.0)).subtracting(values.flatMap(\.1.replaces))
        #expect(Set(one.heads(of: field).map(\.edit)) == heads, "seed \(seed)")
        #expect(one.revisions.last?[field]?.data == one[field]?.data, "seed \(seed)")
      }
      #expect(one.revisions.count == one.versionCount, "seed \(seed)")
    }
  }

  @Test func aLookThroughARowFindsWhatDecodingDoes() throws {
    let vault = try TestDevice().create()
    for name in ["plain", "edited", "renamed", "moved", "trashed"] {
      try vault.add(ItemPath(name), [.secret("x"), .addTag("t")])
    }
    try vault.edit("edited", [.secret("y"), .removeTag("t")])
    try vault.move(["renamed"], to: "other name")
    try vault.move(["moved"], to: "F/")
    try vault.remove(["trashed"])
    try vault.put(noise(100), at: "F/file")
    for entry in try vault.catalog.read({ Array($0.shared.entries.values) }) {
      let read = try Entry(row: entry.bytes) { _ in nil }
      #expect(read.title == entry.title && read.parent == entry.parent && read.type == entry.type)
      #expect(read.presence == entry.presence && read.hasStreams == entry.hasStreams)
      var fields: [Name] = []
      try read.forEachValue { field, _ in fields.append(field) }
      #expect(try fields == entry.record.values.map(\.field))
    }
  }
}
