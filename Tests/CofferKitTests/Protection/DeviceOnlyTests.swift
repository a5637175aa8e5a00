import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct DeviceOnlyTests {
  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.put(noise(700), at: "plain")
    try vault.add("Work/bound-title", "bound-secret", keeping: .deviceOnly)
    try device.put(noise(20_000), at: "bound-file", in: vault, keeping: .deviceOnly)
  }

  /// This device again, with the store as another has left it.
  private func back(from other: TestDevice) throws -> TestDevice {
    let home = device.copy()
    try home.files.delete(TestDevice.folder)
    try home.overlay(other)
    return home
  }

  @Test func elsewhereTheVaultOpensWithAWarningAndWithoutThem() throws {
    #expect(try device.noticesOnUnlocking() == "")
    #expect(try device.open().item(at: "bound-file").isDeviceOnly)
    let other = try device.sibling()
    #expect(try other.noticesOnUnlocking().contains("key of the device that made them"))
    #expect(try other.open().paths() == ["Work", "plain"])
    let canaries = ["bound-title", "bound-secret", "bound-file"]
    #expect(try Onlooker(at: other).finds(canaries).isEmpty)
    #expect(try Onlooker(at: device).finds(canaries) == canaries)
  }

  @Test func upkeepElsewhereLeavesThemAlone() throws {
    let other = try device.sibling()
    let there = try other.open()
    try there.add("theirs", "a", keeping: .deviceOnly)
    try there.withoutReclaiming { try there.remove(["plain"], purging: true) }
    #expect(try there.compact() > 0)
    #expect(try there.repair(acceptingLoss: true).after.isSound)
    try there.changePassword(to: Password("new"))
    let home = try back(from: other).open("new")
    #expect(try home.paths() == ["Work", "Work/bound-title", "bound-file"])
    #expect(try home.bytes(of: "bound-file") == noise(20_000))
  }

  @Test func theWordsAloneLeaveTheKeystoreOutOfIt() throws {
    let byWords = try device.store.unlock(
      with: Password(TestDevice.password), secretKey: vault.secretKey)
    #expect(try byWords.paths() == ["Work", "plain"])
    #expect(
      failure { try byWords.add("a", "b", keeping: .deviceOnly) }?.kind == .locked)
    #expect(failure { try byWords.perform(ForgetOtherDevices()) }?.kind == .locked)
    try byWords.compact()
    #expect(try vault.bytes(of: "bound-file") == noise(20_000))
  }

  @Test func aDeviceCanBeForgottenAndComeBack() throws {
    let other = try device.sibling()
    #expect(try other.open().perform(ForgetOtherDevices()) == 1)
    #expect(try other.noticesOnUnlocking() == "")
    try other.open().compact()
    let home = try back(from: other).open()
    #expect(try home.perform(ForgetOtherDevices()) == 0)
    #expect(try home.bytes(of: "bound-file") == noise(20_000))
  }

  @Test func bindingAnItemLeavesNothingOfItInTheSharedLedger() throws {
    try vault.add("late-title", [.secret("earlier-secret")])
    try vault.edit("late-title", [.secret("late-secret")])
    try vault.fold()
    let canaries = ["late-title", "earlier-secret", "late-secret"]
    #expect(try Onlooker(at: device.sibling()).finds(canaries) == canaries)
    _ = try vault.perform(EditItem("late-title", [], keeping: .deviceOnly))
    #expect(try Onlooker(at: device.sibling()).finds(canaries).isEmpty)
    #expect(try vault.text(in: "late-title") == "late-secret")
  }

  @Test func anAttachmentGoesWhereItsItemIs() throws {
    try device.files.put(noise(100), at: "/in/scan")
    let shared = try vault.files(.data)
    try vault.edit("Work/bound-title", [.attach(file: "/in/scan")])
    #expect(try vault.files(.data) == shared)
    #expect(try device.open().bytes(of: "Work/bound-title", attachment: "scan") == noise(100))
  }

  @Test func theLocalLedgerIsVerifiedAndRepairedLikeTheOther() throws {
    func roots() throws -> [FilePath] {
      try #require(try vault.catalog.localStorage()).findRoots().map {
        vault.heap.path(of: $0.name)
      }
    }
    try device.files.flipByte(of: roots()[0], at: 0)
    #expect(try vault.verify().faults.map(\.isRepairable) == [true])
    #expect(try vault.repair().after.isSound)

    for root in try roots() { try device.files.flipByte(of: root, at: 0) }
    let next = try device.open()
    #expect(try !next.verify().isCatalogWhole && next.bytes(of: "plain") == noise(700))
    #expect(failure { try next.compact() }?.kind == .damaged)
    #expect(failure { try next.add("a", "b", keeping: .deviceOnly) }?.kind == .damaged)
    #expect(try next.repair(acceptingLoss: true).after.isSound)
    try next.add("a", "b", keeping: .deviceOnly)
    #expect(try device.open().verify().isSound)
  }
}
