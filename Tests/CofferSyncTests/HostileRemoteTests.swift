import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

struct HostileRemoteTests {
  enum Deed: CaseIterable { case alter, swap, cut, delete }

  func commit(_ deed: Deed, on paths: [String], at remote: TestRemote) {
    let before = remote.files
    for (path, other) in zip(paths, paths.dropFirst() + paths.prefix(1)) {
      switch deed {
      case .alter: remote.files[path]?[200] ^= 1
      case .swap: remote.files[path] = before[other]
      case .cut: remote.files[path]?.removeLast()
      case .delete: remote.files[path] = nil
      }
    }
  }

  @Test func blocksThatHaveNotArrivedAreNoDamageToACompaction() throws {
    let pair = try Pair()
    for title in ["one", "two", "three"] { try pair.a.put([1], at: ItemPath(title)) }
    try pair.a.sync(pair.remote)
    commit(.delete, on: pair.paths(.data), at: pair.remote)
    #expect(try pair.b.sync(pair.remote).problems.count == 3)
    try pair.b.compact()
    try pair.meet()
    #expect(try pair.b.bytes(of: "two") == [1])
  }

  @Test(arguments: Deed.allCases, [BlockKind.data, .segment, .root])
  func tamperingIsReportedCostsNothingAndIsMended(deed: Deed, kind: BlockKind) throws {
    let pair = try Pair()
    let before = try pair.b.summary()
    try pair.a.put(noise(40_000, seed: 1), at: "new")
    try pair.a.perform(
      AddLogins((0..<100).map { (ItemPath(names: ["Logins", Name("\($0)")]), [.secret("x")]) }))
    try pair.a.sync(pair.remote)
    commit(deed, on: pair.paths(kind), at: pair.remote)

    let report = try pair.b.sync(pair.remote)
    #expect(!report.problems.isEmpty || !pair.notices.all.isEmpty)
    #expect(try pair.b.bytes(of: "Pictures/photo") == Pair.photo)
    if kind == .data {
      #expect(report.failures.contains { $0.kind == .damaged && $0.description.contains("'new'") })
      #expect(failure { try pair.b.bytes(of: "new") }?.kind == .damaged)
    } else if kind == .root {
      #expect(try pair.b.summary() == before)
    }

    try pair.a.sync(pair.remote)
    try pair.meet()
    try pair.a.sync(pair.remote) { $0.checks = true }
    #expect(try pair.newcomer().summary() == pair.a.summary())
  }

  @Test(arguments: Deed.allCases)
  func aCheckMendsTheSlots(deed: Deed) throws {
    let pair = try Pair()
    let others = pair.paths(.data) + pair.paths(.root)
    commit(
      deed, on: pair.remote.files.keys.filter { $0.hasPrefix("blocks") && !others.contains($0) },
      at: pair.remote)
    #expect(failure { try TestDevice().join(pair.remote, like: pair.a) } != nil)
    #expect(try pair.a.sync(pair.remote) { $0.checks = true }.problems == [])
    #expect(pair.notices.all != [])
    #expect(try pair.newcomer().summary() == pair.a.summary())
  }

  @Test func aBlockThatOneDeviceAloneDoesNotSeeIsSentAgain() throws {
    let pair = try Pair()
    try pair.a.put([1, 2, 3], at: "new")
    try pair.a.sync(pair.remote)
    let path = try pair.a.blocks(of: "new")[0].path
    let block = pair.remote.files.removeValue(forKey: path)
    #expect(try pair.b.sync(pair.remote).failures.map(\.kind) == [.damaged])
    pair.remote.files[path] = block
    let sent = Mutex<[String]>([])
    pair.remote.watch { path, _ in sent.withLock { $0.append(path) } }
    try pair.a.sync(pair.remote)
    #expect(sent.withLock { $0 }.contains(path))
    try pair.meet()
  }

  @Test(arguments: [true, false])
  func aRollbackOrAReplayBringsNothingBack(isRollback: Bool) throws {
    let pair = try Pair()
    let old = pair.remote.files
    try pair.a.edit("mail", [.secret("new")])
    try pair.a.remove(["Pictures"], recursively: true, purging: true)
    try pair.meet()
    pair.remote.files = isRollback ? old : pair.remote.files.merging(old) { $1 }
    try pair.b.sync(pair.remote)
    #expect(
      pair.notices.all.contains { $0.contains(isRollback ? "rolled back" : "had been replaced") })
    try pair.meet()
    for vault in [pair.b, try pair.newcomer()] {
      #expect(try vault.paths() == ["mail"] && vault.text(in: "mail") == "new")
    }
  }

  @Test func anEmptyPlaceIsAnErrorAndIsFilledOnlyWhenAsked() throws {
    let pair = try Pair()
    let before = try pair.a.summary()
    pair.remote.files = [:]
    let report = try pair.a.sync(pair.remote)
    #expect(!report.isDone && report.failures.map(\.kind) == [.failed] && pair.remote.files.isEmpty)
    try pair.a.add(pair.remote)
    try pair.meet()
    #expect(try pair.newcomer().summary() == before)
  }

  @Test func aLoweredCostIsRefusedAndNeverUsed() throws {
    let pair = try Pair()
    var strict = pair.devices[0]
    let weak = PasswordCost.scrypt(logN: 1, r: 1, p: 1)
    strict.adjust = { $0.isCostlyEnough = { $0 != weak } }
    let header = Header(geometry: pair.a.heap.geometry, cost: weak, secret: pair.a.secretKey.secret)
    pair.remote.files = pair.remote.files.filter { $0.key.hasPrefix("blocks") }.merging(
      header.copies
    ) { $1 }
    var newcomer = TestDevice()
    newcomer.adjust = strict.adjust
    #expect(
      failure { try newcomer.join(pair.remote, like: pair.a) }?.description.contains("weaker")
        == true)
    var vault = try strict.unlock()
    vault.monitor = pair.notices.monitor
    try vault.sync(pair.remote)
    #expect(pair.notices.all.contains { $0.contains("weaker") })
    #expect(failure { try newcomer.join(pair.remote, like: pair.a) } == nil)
  }

  @Test func aRemoteThatFillsUpFailsTheSyncWhichLaterResumes() throws {
    var full = 0
    for steps in 0... {
      let pair = try Pair()
      try pair.a.put(noise(40_000, seed: 1), at: "new")
      pair.remote.stepsLeft = steps
      let first = try pair.a.sync(pair.remote)
      pair.remote.stepsLeft = nil
      guard !first.failures.isEmpty else { return #expect(full > 4) }
      full += 1
      #expect(try pair.b.sync(pair.remote).problems == [])
      #expect(try pair.b.verify().isSound)
      let size = pair.a.heap.geometry.blockSize
      #expect(try pair.a.sync(pair.remote).sent <= max(2, 5 - steps) * size)
      try pair.meet()
    }
  }

  @Test func aPowerCutAtAnyStepOfAPullLosesNothing() throws {
    let pair = try Pair()
    try pair.a.put(noise(20_000, seed: 1), at: "new")
    try pair.a.sync(pair.remote)
    try pair.b.add("own", [.secret("own")])
    for step in stride(from: 0, to: .max, by: 3) {
      let (device, remote) = (pair.devices[1].copy(), TestRemote(files: pair.remote.files))
      let vault = try device.unlock()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      _ = try? vault.sync(remote)
      let next = try device.afterPowerCut(.seeded(step)).unlock()
      #expect(try next.verify().isSound, "step \(step)")
      #expect(try next.sync(remote).problems == [], "step \(step)")
      #expect(try next.paths() == ["Pictures", "Pictures/photo", "mail", "new", "own"])
      if !device.files.faultFired { return #expect(step > 10) }
    }
  }

  @Test func repairGetsBlocksBackFromARemote() throws {
    let pair = try Pair()
    let blocks = try pair.a.blocks(of: "Pictures/photo").map(pair.a.heap.path)
    try pair.devices[0].files.delete(blocks[0])
    try pair.devices[0].files.flipByte(of: blocks[1], at: 9)
    let report = try Repair(acceptingLoss: false).run(in: pair.a, from: [pair.remote])
    let (before, after) = (report.before, report.after)
    #expect(before.losses.count == 1 && after.isSound)
    #expect(try pair.a.bytes(of: "Pictures/photo") == Pair.photo)
  }

  @Test(arguments: [
    "blocks/00/../x", "../blocks", "blocks/zz/" + String(repeating: "0", count: 64), "",
  ])
  func otherNamesAreNotBlocks(path: String) {
    #expect(BlockName(leading: path) == nil)
    let name = "blocks/00/" + String(repeating: "0", count: 64)
    #expect(BlockName(leading: name + ".sync-conflict-1")?.path == name)
    #expect(BlockName(leading: name + "/" + path) == nil)
  }
}
