import CofferCrypto
import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport
import Testing

/// Two devices at one mirror, of which one has written an item there and has not synced since.
struct MirrorWaitingTests {
  private static let path: FilePath = "/synced/Mirror.kdbx"

  private let home = TestDevice()
  private let remote = TestRemote("one")
  private let vault: Vault

  init() throws {
    let away = TestDevice()
    let first = try away.create()
    try first.add(remote)
    try first.sync(remote)
    vault = try home.join(remote, like: first)
    var key = MirrorKey()
    (key.password, key.evenIfWeak) = (Password("the mirror"), true)
    let fileKey = KeePassKey(password: SecretBytes(copying: "the mirror".utf8), until: .never)
    var bytes = try KeePassDocument(id: .random(), named: "M", memory: 1 << 20, at: away.clock.now)
      .sealed(with: fileKey)
    try first.add("New", [.secret("new")])
    for (device, vault) in [(away, first), (home, vault)] {
      try device.files.makeFolders(Self.path.parent)
      try device.files.write(bytes, to: Self.path)
      _ = try vault.perform(AddMirror(.folder(Self.path), of: .top, key: key, evenIfShared: true))
      bytes = try #require(try device.files.read(Self.path, limit: 1 << 20))
    }
  }

  @Test(arguments: [2, 400, -400]) func aLongWaitIsToldAndDoesNotEndByItself(days: Int64) throws {
    #expect(try vault.perform(SyncMirrors())[0].problems.isEmpty)
    home.clock.now = home.clock.now.adding(seconds: days * 86_400)
    #expect(try vault.perform(SyncMirrors())[0].waiting == 1)
    #expect(try vault.items().isEmpty)
    let problems = try vault.perform(ListMirrors())[0].problems
    #expect(problems.map(\.message.remedies) == [[.stopWaitingAtMirror]])
  }

  @Test func nothingIsTakenInWhileTheNewsCannotBeLookedFor() throws {
    let request = StopWaiting(at: try vault.perform(ListMirrors())[0].target)
    #expect(throws: CofferError.self) {
      try request.run(in: vault) { _ in throw CofferError(.failed, "It is out of reach.") }
    }
    #expect(try vault.items().isEmpty)
    #expect(try request.run(in: vault, through: [remote].connector).changed == 1)
    #expect(try !vault.perform(ListMirrors())[0].isWaiting)
  }
}
