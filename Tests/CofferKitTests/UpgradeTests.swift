import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit
@testable import CofferLedger

/// A store of format 1, with the power cut at each step of its way to format 2.
struct UpgradeTests {
  let prepared: TestDevice
  /// The fixture's passwords are costly, so what they come to is worked out once.
  let ticket: Ticket
  let folderKeys: [Identifier: Key<Role.Sealing>]
  let before: [String]

  init() throws {
    prepared = try Format1Store.device()
    let store = prepared.copy().store
    ticket = try store.keyedHeaders()[0].ticket(
      for: Password(Format1Store.secret("password")).bytes)
    // Git keeps no empty folders.
    try prepared.store.heap(ticket.keyed.header.geometry).makeFolders()
    _ = try prepared.files.syncVolume(of: "/")
    let vault = try store.open(ticket).proceed(
      OpenFolders(with: Password(Format1Store.secret("folder-password"))))
    (folderKeys, before) = (vault.catalog.openKeys, try vault.summary())
    let locked = try vault.text(in: "Private/Bank")
    try #require(before.count == 14 && locked == "locked")
  }

  private func summary(of vault: Vault) throws -> [String] {
    vault.catalog.admit(folderKeys)
    return try vault.summary()
  }

  /// How many sound copies of the header there are in format 1, and in format 2.
  private func headers(on device: TestDevice) -> [Int] {
    [1, 2].map { version in
      ticket.keyed.header.copies(inFormat: version).count {
        (try? device.files.contents(of: TestDevice.folder.appending($0.name))) == $0.bytes
      }
    }
  }

  @Test func theHeaderIsUpgradedWithoutAPasswordWhateverIsCutShort() throws {
    var prepared = prepared
    prepared.adjust = { $0.reserve = 2 }
    let blocks = prepared.files.snapshot(under: "/store/blocks")
    #expect(headers(on: prepared) == [2, 0])
    let rehearsal = prepared.copy()
    let taken = Mutex<[Step.Kind]>([])
    rehearsal.files.onStep = { step in taken.withLock { $0.append(step.kind) } }
    _ = try rehearsal.store.keyedHeaders()
    let kinds = taken.withLock { $0 }
    var (states, met) = (Set<[Int]>(), Set<[FilePath]>())
    // Dating one of the 256 folders is like doing so to any other.
    for step in kinds.indices where step < 3 || Set(kinds[step - 3...step]).count > 1 {
      let device = prepared.copy()
      device.files.inject(.powerCut, atStep: step)
      _ = try? device.store.keyedHeaders()
      for loss in [Loss.nothing, .everythingUnsynced, .seeded(step)] {
        let (after, note) = (device.afterPowerCut(loss), "step \(step), \(loss)" as Comment)
        let state = headers(on: after)
        #expect(state.contains(2), note)
        guard met.insert(after.files.paths()).inserted else { continue }
        #expect(try after.store.keyedHeaders().map(\.header) == [ticket.keyed.header], note)
        #expect(headers(on: after) == [0, 2], note)
        let now = after.files.snapshot(under: "/store/blocks")
        #expect(now.count == blocks.count + 2 && blocks.allSatisfy { now[$0] == $1 }, note)
        guard states.insert(state).inserted else { continue }
        let vault = try after.store.open(ticket)
        #expect(try summary(of: vault) == before && vault.verify().isSound, note)
      }
    }
    #expect(states.isSuperset(of: [[2, 0], [2, 1], [2, 2], [1, 2], [0, 2]]))
  }

  @Test func aStoreThatCannotBeWrittenToOpensAsItIs() throws {
    prepared.files.inject(.errorFromThenOn(EROFS), atStep: prepared.files.steps)
    #expect(try prepared.store.keyedHeaders().count == 1)
    #expect(try summary(of: prepared.store.open(ticket)) == before)
    #expect(headers(on: prepared) == [2, 0])
  }

  @Test func theFirstCommitLeavesTheOldVaultOrTheNew() throws {
    _ = try prepared.store.keyedHeaders()
    _ = try prepared.files.syncVolume(of: "/")
    var (met, outcomes) = (Set<[FilePath]>(), Set<Bool>())
    for step in 0... {
      let device = prepared.copy()
      device.files.inject(.powerCut, atStep: step)
      let isSaved = failure { try device.store.open(ticket).add("new", [.secret("fresh")]) } == nil
      for loss in [Loss.nothing, .everythingUnsynced, .seeded(step)] {
        let (after, note) = (device.afterPowerCut(loss), "step \(step), \(loss)" as Comment)
        guard met.insert(after.blocks).inserted || !device.files.faultFired else { continue }
        let vault = try after.store.open(ticket)
        let isNew = try vault.paths().contains("new")
        outcomes.insert(isNew)
        #expect(isNew || !isSaved, note)
        if !isNew { try vault.add("new", [.secret("fresh")]) }

        let next = try after.afterPowerCut(.everythingUnsynced).store.open(ticket)
        #expect(try next.text(in: "new") == "fresh" && next.verify().isSound, note)
        #expect(try summary(of: next).filter { !$0.hasPrefix("new ") } == before, note)
        let stored = try next.catalog.read { $0.shared.segments }.flatMap {
          try $0.read(Entry.self, in: next.storage)
        }
        #expect(!stored.contains { $0.needsMigration }, note)
      }
      if !device.files.faultFired { return #expect(isSaved && outcomes.count == 2) }
    }
  }
}
