import CofferCrypto
import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport
import Testing

/// Two devices at one mirror, of which one has written an item there, locked another away, and not synced since.
struct MirrorWaitingTests {
  private static let path: FilePath = "/synced/Mirror.kdbx"

  private let home = TestDevice()
  private let remote = TestRemote("one")
  private let vault: Vault

  init() throws {
    let away = TestDevice()
    let first = try away.create()
    try first.add("Docs/Old", [.secret("old")])
    try first.add(remote)
    try first.sync(remote)
    vault = try home.join(remote, like: first)
    try vault.sync(remote)
    var key = MirrorKey()
    (key.password, key.evenIfWeak) = (Password("the mirror"), true)
    let fileKey = KeePassKey(password: SecretBytes(copying: "the mirror".utf8), until: .never)
    var bytes = try KeePassDocument(id: .random(), named: "M", memory: 1 << 20, at: away.clock.now)
      .sealed(with: fileKey)
    func atFile(on device: TestDevice, _ work: () throws -> Void) throws {
      try device.files.makeFolders(Self.path.parent)
      try device.files.write(bytes, to: Self.path, replacing: true)
      try work()
      bytes = try #require(try device.files.read(Self.path, limit: 1 << 20))
    }
    let adding = AddMirror(.folder(Self.path), of: .top, key: key, evenIfShared: true)
    try atFile(on: away) { _ = try first.perform(adding) }
    try atFile(on: home) { _ = try vault.perform(adding) }
    try first.add("New", [.secret("new")])
    try first.protect(folder: "Docs", with: Password("the folder's own long password"))
    try atFile(on: away) { _ = try first.perform(SyncMirrors()) }
    try atFile(on: home) { _ = try vault.perform(SyncMirrors()) }
  }

  @Test(arguments: [2, 400, -400]) func aLongWaitIsToldAndDoesNotEndByItself(days: Int64) throws {
    #expect(try vault.perform(SyncMirrors())[0].problems.isEmpty)
    home.clock.now = home.clock.now.adding(seconds: days * 86_400)
    let report = try vault.perform(SyncMirrors())[0]
    #expect((report.waiting, report.changed, report.isWritten) == (2, 0, false))
    let problems = try vault.perform(ListMirrors())[0].problems
    #expect(problems.map(\.message.remedies) == [[.stopWaitingAtMirror]])
  }

  @Test func nothingIsTakenInWhileTheNewsCannotBeLookedFor() throws {
    let request = StopWaiting(at: try vault.perform(ListMirrors())[0].target, puttingBack: true)
    #expect(throws: CofferError.self) {
      try request.run(in: vault) { _ in throw CofferError(.failed, "It is out of reach.") }
    }
    #expect(try request.run(in: vault, through: [remote].connector).changed == 1)
    #expect(try !vault.perform(ListMirrors())[0].isWaiting)
  }
}
