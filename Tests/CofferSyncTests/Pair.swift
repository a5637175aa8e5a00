import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

/// Two devices with the same vault, and the remote between them.
struct Pair {
  static let photo = noise(50_000)
  private static let original = Result {
    let (first, second, remote) = (TestDevice(), TestDevice(), TestRemote())
    let vault = try first.create()
    try vault.add("mail", [.secret("old"), .field("notes", "first")])
    try vault.put(photo, at: "Pictures/photo")
    try vault.add(remote)
    try vault.sync(remote)
    try second.join(remote, like: vault).sync(remote)
    try vault.sync(remote)
    return (devices: [first, second], files: remote.files)
  }

  let devices: [TestDevice]
  let remote: TestRemote
  let notices = Notices()
  var a: Vault
  var b: Vault

  init() throws {
    let original = try Self.original.get()
    devices = original.devices.map { $0.copy() }
    remote = TestRemote(files: original.files)
    (a, b) = (try devices[0].unlock(), try devices[1].unlock())
    (a.monitor, b.monitor) = (notices.monitor, notices.monitor)
  }

  /// Syncs A, B and A, and checks that they are then the same and at rest. Returns B's report.
  @discardableResult
  func meet(sourceLocation: SourceLocation = #_sourceLocation) throws -> SyncReport {
    let reports = try [a, b, a, b].map { try $0.sync(remote) }
    #expect(reports.flatMap(\.problems) == [], sourceLocation: sourceLocation)
    #expect(try a.summary() == b.summary(), sourceLocation: sourceLocation)
    for vault in [a, b] {
      let report = try vault.sync(remote)
      #expect(report.sent == 0 && report.changed == 0, sourceLocation: sourceLocation)
      #expect(try vault.verify().isSound, sourceLocation: sourceLocation)
    }
    return reports[1]
  }

  /// The remote's files that hold blocks of one kind.
  func paths(_ kind: BlockKind) -> [String] {
    remote.files.keys.sorted().filter { path in
      BlockName(leading: path).flatMap { a.storage.keys.recognize($0, as: [kind]) } != nil
    }
  }

  /// A device on which the remote's files have been put where the store goes.
  func copyOfRemote() throws -> TestDevice {
    let bare = TestDevice()
    for (path, bytes) in remote.files {
      try bare.files.put(bytes, at: TestDevice.folder.appending(path))
    }
    return bare
  }

  /// A new device that has joined and synced.
  func newcomer(password: String = TestDevice.password) throws -> Vault {
    let vault = try TestDevice().join(remote, like: a, password: password)
    #expect(try vault.sync(remote).problems == [])
    return vault
  }
}

extension Vault {
  func blocks(of path: ItemPath) throws -> [BlockName] {
    try catalog.read { try $0.item(path).record.streams.flatMap(\.blocks) }
  }

  @discardableResult
  func follow(_ password: String, words: SecretKey? = nil, at remote: TestRemote) throws -> Vault {
    try translatingErrors {
      try FollowPassword(Password(password), secretKey: words).run(
        in: self, through: [remote].connector)
    }
  }
}
