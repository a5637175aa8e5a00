import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// Changing what protects an item, with a fault at every step.
struct ProtectionInterruptionTests {
  enum Work: CaseIterable {
    case protect, unprotect, moveIn, folderPassword, bind, unbind

    func run(_ vault: Vault) throws {
      let password = PrivateFolder.password
      switch self {
      case .protect: try vault.protect(folder: "Private", with: password)
      case .unprotect: try vault.unprotect(folder: "Private", with: password)
      case .moveIn: try vault.opened.move(["Other"], to: "Private/")
      case .folderPassword:
        try vault.changePassword(ofFolder: "Private", from: password, to: password)
      case .bind: _ = try vault.perform(EditItem("Other/file", [], keeping: .deviceOnly))
      case .unbind: _ = try vault.perform(EditItem("Private/local", [], keeping: .usual))
      }
    }

    func prepare() throws -> TestDevice {
      let device = TestDevice()
      let vault = try device.create()
      try vault.put(noise(500, seed: 1), at: "Other/file")
      try vault.put(noise(500, seed: 2), at: "Private/Sub/file")
      if self != .bind {
        try device.put(noise(500, seed: 3), at: "Private/local", in: vault, keeping: .deviceOnly)
        try vault.add("Private/Sub/fading", "a", keeping: .fading(vault.now.adding(seconds: 3600)))
      }
      if self == .moveIn {
        try vault.add("Other/Sub/bound", "b", keeping: .deviceOnly)
      }
      if [.unprotect, .moveIn, .folderPassword].contains(self) {
        try vault.protect(folder: "Private", with: PrivateFolder.password)
      }
      _ = try device.files.syncVolume(of: "/")
      return device
    }
  }

  /// What each item holds, whatever folder it is in; and then where it is and what guards it.
  private func state(of vault: Vault) throws -> (contents: [String], guards: [String]) {
    let open = try vault.opened
    let contents = try open.summary().filter { !$0.hasSuffix("live ") }.map {
      String($0.split(separator: "/").last ?? "")
    }
    let guards = try open.catalog.read { snapshot in
      snapshot.tree.placed.map { entry in
        let protection = snapshot.tree.protection(of: entry.id)
        return "\(snapshot.tree.path(of: entry)) \(protection.keeping) \(protection.lock != nil) "
          + "\(snapshot.tree.locks[entry.id] != nil)"
      }
    }
    return (contents.sorted(), guards.sorted())
  }

  @Test(arguments: Work.allCases, [Fault.powerCut, .error(EIO)])
  func nothingIsLostOrDoubledAndASecondRunFinishes(work: Work, fault: Fault) throws {
    let prepared = try work.prepare()
    let rehearsal = try prepared.copy().open()
    try work.run(rehearsal)
    let new = try state(of: rehearsal)
    var met: Set<[FilePath]> = []
    for step in 0... {
      let device = prepared.copy()
      let vault = try device.open()
      device.files.inject(fault, atStep: device.files.steps + step)
      let isSaved = failure { try work.run(vault) } == nil
      for loss in fault == .powerCut ? [Loss.everythingUnsynced, .seeded(step)] : [.nothing] {
        let after = device.afterPowerCut(loss)
        // Many steps leave the store as it was.
        guard met.insert(after.blocks).inserted || isSaved else { continue }
        let note: Comment = "step \(step), \(loss)"
        let next = try after.open()
        let found = try state(of: next)
        #expect(found.contents == new.contents, note)
        #expect(try next.verify().isSound, note)
        if try next.item(at: "Private").isLocked, work == .protect {
          #expect(try next.search("Private").isEmpty, note)
        }
        guard found.guards != new.guards else { continue }
        #expect(!isSaved, note)
        #expect(try next.opened.items().allSatisfy { $0.type == .folder }, "adrift: \(note)")
        // What is left of a move between two commits is in its old folder, to be moved by name.
        if try work == .moveIn && next.opened.paths().contains("Private/Other") { continue }
        try work.run(next)
        #expect(try state(of: next) == new, note)
      }
      if !device.files.faultFired { return #expect(isSaved && step > 5) }
    }
  }

  @Test func aFullFolderIsProtectedInRoundsAndHiddenBetweenThem() throws {
    var device = TestDevice()
    device.adjust = { $0.geometry = Geometry(blockSize: 8 << 10) ?? .standard }
    let vault = try device.create()
    try vault.perform(
      AddLogins((0..<140).map { (ItemPath("Private/\($0 % 3)/\($0)"), [.secret("\($0)")]) }))
    let before = try vault.summary()
    var stopping = vault
    stopping.monitor.isCancelled = {
      [storage = vault.storage, first = try vault.storage.findRoots().map(\.name)] in
      (try? storage.findRoots().map(\.name)) != first
    }
    #expect(
      failure { try stopping.protect(folder: "Private", with: PrivateFolder.password) }?.kind
        == .cancelled)

    #expect(try vault.paths() == ["Private"])
    #expect(try vault.notices { try $0.verify() }.contains("came without its lock"))
    #expect(
      failure { try vault.protect(folder: "Private", with: Password("other")) }?.kind
        == .wrongPassword)

    let (protected, opened) = (try device.copy().open(), try device.copy().open())
    try protected.protect(folder: "Private", with: PrivateFolder.password)
    _ = try opened.opened
    for vault in [protected, opened] {
      #expect(
        try vault.catalog.read {
          $0.tree.placed.count { _ in true } == 1 && $0.visibility.unsealed.isEmpty
        })
      #expect(try vault.notices { try $0.verify() } == "")
      #expect(try vault.opened.summary() == before)
    }
  }
}
