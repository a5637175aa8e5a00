import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct InterruptionTests {
  @Test(arguments: Scenario.allCases)
  func aPowerCutAtAnyStepLeavesTheOldStateOrTheNew(scenario: Scenario) throws {
    let trial = try Trial(scenario)
    for step in 0... {
      let device = trial.prepared.copy()
      let vault = try device.open()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      let isSaved: Bool? = (try? scenario.run(vault)) == true ? true : nil
      for loss in [Loss.everythingUnsynced, .seeded(step)] {
        try trial.check(device.afterPowerCut(loss), isSaved: isSaved, "step \(step), \(loss)")
      }
      // What is seen after a kill must not be taken back by a later cut.
      let killed = device.copy()
      let seen = try trial.open(killed, "step \(step), killed")
      let cut = killed.afterPowerCut(.everythingUnsynced)
      let later = try trial.open(cut, "step \(step), killed and cut")
      #expect(seen.isNew == later.isNew, "step \(step)")
      #expect(try Scenario.state(of: seen.vault) == Scenario.state(of: later.vault), "step \(step)")
      try trial.check(killed, isSaved: isSaved, "step \(step), killed")
      if !device.files.faultFired { return #expect(isSaved == true && step > 10) }
    }
  }

  @Test(arguments: Scenario.allCases, [Fault.error(EIO), .errorFromThenOn(ENOSPC)])
  func aFailureAtAnyStepIsReportedTruly(scenario: Scenario, fault: Fault) throws {
    let trial = try Trial(scenario)
    for step in 0... {
      let device = trial.prepared.copy()
      let vault = try device.open()
      device.files.inject(fault, atStep: device.files.steps + step)
      var isSaved: Bool?
      if let error = failure(of: { if try scenario.run(vault) { isSaved = true } }) {
        #expect(error.kind == .failed, "step \(step): \(error)")
        if !error.description.contains("may have been saved") { isSaved = false }
      }
      let hasFired = device.files.faultFired
      device.files.clearFault()
      // What the open vault shows is what the disk holds.
      #expect(
        try vault.paths() == trial.open(device.copy(), "step \(step)").vault.paths(), "step \(step)"
      )
      try trial.check(device.afterPowerCut(.everythingUnsynced), isSaved: isSaved, "step \(step)")
      if !hasFired { return #expect(isSaved == true) }
    }
  }

  @Test(arguments: [Scenario.attach, .put, .putMoving, .compact, .repair])
  func cancellingAtAnyPointLosesNothing(scenario: Scenario) throws {
    let trial = try Trial(scenario)
    for count in 0... {
      let device = trial.prepared.copy()
      var vault = try device.open()
      vault.monitor = .cancelling(after: count)
      guard let error = failure(of: { try scenario.run(vault) }) else { return #expect(count > 0) }
      #expect(error.kind == .cancelled, "\(count): \(error)")
      let next = try device.afterPowerCut(.everythingUnsynced).open()
      #expect(try next.verify().losses.isEmpty)
      #expect(try scenario.run(next))
      #expect(try next.verify().isSound)
      guard scenario == .put || scenario == .putMoving else { continue }
      for (path, bytes) in Scenario.originals {
        #expect(try next.bytes(of: ItemPath(parsing: path.bytes)) == bytes)
      }
    }
  }

  @Test(arguments: [Fault.powerCut, .error(EIO), .errorFromThenOn(ENOSPC)])
  func creatingLeavesAStoreOrRoomForOne(fault: Fault) throws {
    func newDevice() -> TestDevice {
      var device = TestDevice()
      device.adjust = { $0.roomCount = 1 }
      return device
    }
    let rehearsal = newDevice()
    let taken = Mutex<[Step.Kind]>([])
    rehearsal.files.onStep = { step in taken.withLock { $0.append(step.kind) } }
    try rehearsal.create()
    let kinds = taken.withLock { $0 }
    var outcomes: Set<[Int]> = []
    // Making or dating one of the 256 folders is like doing so to any other.
    for step in kinds.indices where step < 3 || Set(kinds[step - 3...step]).count > 1 {
      let device = newDevice()
      device.files.inject(fault, atStep: step)
      let isMade = failure { try device.create() } == nil
      for (index, loss) in [Loss.nothing, .everythingUnsynced, .seeded(step)].enumerated() {
        let after = device.afterPowerCut(loss)
        let names = (try? after.files.list(TestDevice.folder)) ?? []
        // Most steps leave the same as the one before, unless a header waits to be synced.
        let isPending = index == 0 && names.count > 2 && fault == .powerCut
        let outcome = [
          names.count, after.files.paths().count, isMade ? 1 : 0, isPending ? step : 0,
        ]
        guard outcomes.insert(outcome).inserted else { continue }
        let refusal = failure { try after.unlock() }
        #expect(refusal == nil || refusal?.kind == .notFound && !isMade, "step \(step), \(loss)")
        try (refusal == nil ? after.open() : after.create()).add("a", [.secret("b")])
        let vault = try after.afterPowerCut(.everythingUnsynced).open()
        #expect(try vault.text(in: "a") == "b")
        #expect(try vault.verify().faults == [], "step \(step), \(loss)")
      }
    }
    #expect(outcomes.count > 8)
  }

  @Test func repeatingWhatAKilledWriterDidMakesItDurable() throws {
    let prepared = TestDevice()
    try prepared.create().add("a", [.secret("old")])
    for step in 0... {
      let device = prepared.copy()
      let writer = try device.open()
      device.files.inject(.powerCut, atStep: device.files.steps + step)
      _ = try? writer.edit("a", [.secret("new")])
      // A vault that was open all along does not pass through unlocking, which would settle it.
      let killed = device.copy()
      let open = Vault(
        killed.store, at: writer.keyed, keyring: writer.storage.keyring,
        opener: writer.opener, Monitor())
      try open.edit("a", [.secret("new")])
      let after = try killed.afterPowerCut(.everythingUnsynced).open()
      #expect(try after.text(in: "a") == "new", "step \(step)")
      if !device.files.faultFired { break }
    }
  }

  @Test func aFullDiskKeepsNoPartOfAFileThatDidNotFit() throws {
    let device = TestDevice()
    let vault = try device.create()
    let before = device.blocks
    device.files.capacity = device.files.usedBytes + 100_000
    let error = failure { try vault.put(noise(400_000), at: "big") }
    #expect(error?.description.contains("Free some space") == true)
    #expect(device.blocks == before)
    try vault.put(noise(100), at: "small")
  }

  @Test func twentyWritersAtOnceOnTheRealDisk() throws {
    let folder = try TemporaryFolder()
    let store = Store(
      folder: folder["store"],
      environment: .forTests(files: DiskFiles(), stateFolder: folder["state"]))
    let first = try store.create(password: Password("p"), derivation: .cheap)
    let pipeline = Pipeline<Bool>(depth: 20)
    for number in 0..<20 {
      try pipeline.submit {
        let vault = number % 4 == 0 ? first : try store.unlock(with: Password("p"))
        try vault.add("Shared/\(number)", [.field("notes", bytes: noise(1500, seed: number))])
        try vault.put(noise(5000, seed: number), at: "Files/\(number)")
        if number % 7 == 0 { try vault.compact() }
        return failure { try vault.add("contested", []) } == nil
      }
    }
    var winners = 0
    while let hasWon = try pipeline.next() { winners += hasWon ? 1 : 0 }
    #expect(winners == 1)
    for number in 0..<20 {
      #expect(try first.value(of: "notes", in: "Shared/\(number)") == noise(1500, seed: number))
      #expect(try first.bytes(of: "Files/\(number)") == noise(5000, seed: number))
    }
    #expect(try first.verify().isSound)
    withExtendedLifetime(folder) {}
  }
}
