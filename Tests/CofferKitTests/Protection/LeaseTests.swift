import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct LeaseTests {
  let device: TestDevice
  let vault: Vault

  init() throws {
    let fixture = try PrivateFolder.protected()
    (device, vault) = (fixture.device, fixture.vault)
    try vault.unlock(folder: "Private", with: PrivateFolder.password)
  }

  private func hide() throws { try vault.perform(CloseFoldersToOthers()) }

  private func upload(_ name: ItemPath, under lease: String?) throws {
    try vault.proceed(HoldLease(named: lease)).upload([(name, [1])], in: "Private")
  }

  @Test func anUploadFinishesInAFolderThatIsShutToEverybodyElse() throws {
    let secret = Array("leased-bytes".utf8)
    try vault.proceed(HoldLease(named: "tab")).upload([("leased-title", secret)], in: "Private") {
      try hide()
      #expect(try vault.paths() == ["Private", "plain"])
    }
    try upload("next", under: "tab")
    #expect(failure { try upload("late", under: "other") }?.kind == .locked)
    #expect(failure { try upload("late", under: nil) }?.kind == .locked)
    #expect(try vault.paths() == ["Private", "plain"])
    try vault.perform(EndLease(named: "tab"))
    #expect(vault.state.leases.keys.isEmpty)
    #expect(failure { try upload("late", under: "tab") }?.kind == .locked)
    #expect(try Onlooker(at: device).finds(["leased-title", "leased-bytes"]).isEmpty)
    #expect(try vault.opened.bytes(of: "Private/leased-title") == secret)
    #expect(try vault.opened.bytes(of: "Private/next") == [1])
  }

  @Test func aLeaseWithoutANameEndsWithItsWork() throws {
    try vault.proceed(HoldLease()).upload([("a", [1])], in: "Private") {
      try hide()
      #expect(vault.state.leases.keys.count == 1)
    }
    #expect(vault.state.leases.keys.isEmpty)
  }

  @Test(arguments: [nil, "Private"] as [ItemPath?])
  func lockingTheFolderEndsIt(path: ItemPath?) throws {
    let refusal = failure {
      try vault.proceed(HoldLease(named: "tab")).upload([("a", [1])], in: "Private") {
        try hide()
        try vault.lock(folder: path)
      }
    }
    #expect(refusal?.kind == .locked && vault.state.leases.keys.isEmpty)
    #expect(try !vault.opened.paths().contains("Private/a"))
  }

  @Test func oneThatNobodyHoldsRunsOut() throws {
    _ = try vault.proceed(HoldLease(named: "tab"))
    try hide()
    for name in ["a", "b"] as [ItemPath] {
      device.clock.advance(seconds: Leases.patienceSeconds - 1)
      try upload(name, under: "tab")
    }
    device.clock.advance(seconds: Leases.patienceSeconds)
    #expect(failure { try upload("c", under: "tab") }?.kind == .locked)
  }

  @Test func itKeepsUpWithAFolderThatIsOpenedLater() throws {
    try vault.add("Other/a", [.secret("x")])
    try vault.protect(folder: "Other", with: Password("other password"))
    _ = try vault.proceed(HoldLease(named: "tab"))
    try hide()
    try vault.unlock(folder: "Other", with: Password("other password"))
    _ = try vault.proceed(HoldLease(named: "tab"))
    try hide()
    try vault.lock(folder: "Private")
    try vault.proceed(HoldLease(named: "tab")).upload([("b", [1])], in: "Other")
    #expect(failure { try upload("a", under: "tab") }?.kind == .locked)
  }
}
