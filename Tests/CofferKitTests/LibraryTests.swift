import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// The public calls that are more than one request.
struct LibraryTests {
  let device = TestDevice()
  let password = Password(TestDevice.password)
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.add("a", [.secret("one")])
    try device.files.makeFolders("/usb")
  }

  func store(at folder: FilePath) -> Store {
    Store(folder: folder, environment: device.store.environment)
  }

  @Test func aSecondStoreJoinsAndFollowsANewPassword() throws {
    #expect(
      failure { try vault.addRemote("/usb/r", password: Password("typo")) }?.kind == .wrongPassword)
    #expect(try vault.remotes().isEmpty)
    try vault.addRemote("/usb/r", password: password)
    #expect(try vault.sync().flatMap(\.problems) == [])
    let (other, report) = try store(at: "/other").join(
      "/usb/r", password: password, secretKey: vault.secretKey)
    #expect(try report.changed == 1 && other.text(in: "a") == "one")

    let rotated = try vault.rotateKey(newPassword: Password("second"))
    try rotated.add("b", [.secret("two")])
    _ = try rotated.sync()
    #expect(try other.sync().map(\.needsNewPassword) == [true])
    let (followed, reports) = try other.follow(Password("second"))
    #expect(try reports.flatMap(\.problems) == [] && followed.text(in: "b") == "two")
  }

  @Test func aNewPasswordHoldsThoughARemoteIsOutOfReachAndEveryCopyGoesOn() throws {
    try vault.addRemote("/usb/r", password: password)
    _ = try vault.sync()
    for path in device.files.paths(under: "/usb/r") { try device.files.remove(path) }
    let (copy, elsewhere, notices) = (vault, try device.unlock(), Notices())
    var watched = vault
    watched.monitor = notices.monitor
    try watched.changePassword(to: Password("second"))
    #expect(notices.all.count == 1 && notices.all[0].hasPrefix("/usb/r still lacks the change"))
    try copy.add("b", [.secret("two")])
    #expect(try device.unlock("second").text(in: "b") == "two")
    #expect(failure { try elsewhere.paths() } == .rekeyed)
  }

  @Test func anArchiveOfADamagedStoreReplacesNone() throws {
    let own = Password("quartz meadow fiddle anchor plume")
    let before = Set(device.blocks)
    try vault.put(noise(100_000), at: "file")
    try vault.backUp(to: "/usb/archive", password: own)
    #expect(
      failure { try vault.backUp(to: "/usb/archive", password: own) }?.kind
        == .conflict)
    let sound = device.files.snapshot(under: "/usb")
    let lost = try #require(
      device.blocks.first { path in
        try !before.contains(path) && vault.isData(path)
      })
    try device.files.remove(lost)
    let refusal = failure {
      try vault.backUp(to: "/usb/archive", password: own, replacing: true)
    }
    #expect(refusal?.kind == .damaged && device.files.snapshot(under: "/usb") == sound)

    let rescued = store(at: "/rescued")
    #expect(
      failure { try rescued.restore(archive: "/usb/archive", password: nil) }?.kind == .locked)
    #expect(
      try rescued.restore(archive: "/usb/archive", password: own).way == .installed)
    #expect(try rescued.unlock(with: password).bytes(of: "file") == noise(100_000))
  }

  @Test func whatTakesThePasswordIsRefusedWithoutIt() throws {
    for assurance in [Assurance.unproven, .quickUnlock] {
      var held = vault
      held.assurance = assurance
      #expect(failure { try held.export(to: "/usb/x", format: "json") }?.kind == .locked)
      #expect(failure { try held.backUp(to: "/usb/x", password: password) }?.kind == .locked)
      #expect(failure { try held.changePassword(to: Password("new")) }?.kind == .locked)
      #expect(failure { try held.destroy() }?.kind == .locked)
    }
    #expect(try device.files.paths(under: "/usb").isEmpty && device.unlock().paths() == ["a"])
  }

  @Test func anExportIsEncryptedExactlyIfItIsGivenAPassword() throws {
    #expect(
      failure { try vault.export(to: "/usb/x", format: "json", password: password) }?.kind
        == .invalid)
    #expect(failure { try vault.export(to: "/usb/x", format: "kdbx") }?.kind == .invalid)
    #expect(failure { try vault.export(to: "/usb/x", format: "doc") }?.kind == .invalid)
    #expect(device.files.paths(under: "/usb").isEmpty)
    #expect(try vault.export(to: "/usb/x", format: "json").count == 1)
  }

  @Test func erasingFromTheTrashSparesWhatIsLiveAgain() throws {
    let id = try vault.item(at: "a").id
    #expect(failure { try vault.perform(EraseFromTrash(id: id)) }?.kind == .notFound)
    #expect(failure { try vault.perform(EraseFromTrash(id: "a")) }?.kind == .notFound)
    try vault.remove(["a"])
    #expect(try vault.perform(EraseFromTrash(id: id)) == 1 && vault.trash().isEmpty)
  }
}

extension Vault {
  fileprivate func isData(_ path: FilePath) throws -> Bool {
    try catalog.read { try $0.shared.dataBlocks() }.contains { heap.path(of: $0) == path }
  }
}
