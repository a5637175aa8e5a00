import CofferCrypto
import CofferKitTestSupport
import CofferSystem

@testable import CofferBlocks
@testable import CofferKit
@testable import CofferSync

/// What a store and an archive hold. Hashes and seals are made to fit or passed by, so that the input
/// reaches the parser behind them.
extension Parser {
  private static let kek = Key<Role.Master>(released: SecretBytes(copying: [1]), salt: []).kek

  /// A device whose vault has some of everything.
  static func stocked() throws -> (device: TestDevice, vault: Vault) {
    let (device, remote) = (TestDevice(), TestRemote())
    let vault = try device.create()
    try vault.add("Work/a", [.secret("old"), .addURL("https://example.org"), .addTag("t")])
    try vault.edit("Work/a", [.secret("new"), .field("otp", "JBSWY3DPEHPK3PXP")])
    try vault.put(noise(20_000), at: "file")
    try vault.put([1], at: "Private/b")
    try vault.protect(folder: "Private", with: Password("folder"))
    try vault.remove(["file"])
    try vault.add(remote)
    try vault.sync(remote)
    try vault.removeRemote(Name(remote.name))
    return (device, vault)
  }

  private static let vault = Result { try stocked().vault }

  static let stored = [
    Parser("header", seeds: [try vault.get().door.header.copies[0].bytes]) { bytes in
      _ = HeaderFiles([Header.fileName(of: bytes): bytes]) { $0.reachesFloor }
    },
    Parser("slot", seeds: [Keyring().rotated().wrapped(under: kek)]) { bytes in
      _ = try Keyring(unwrapping: bytes, under: kek).blockKeys(cipher: .aes256GCM).beacons
    },
    Parser("root", seeds: try rootSeeds()) { bytes in
      let root = try Root(decoding: bytes[...])
      _ = root.digest(in: .zero)
      _ = try Ledger(of: root, in: vault.get().storage).root.encoded
    },
    Parser(
      "segment", seeds: [try vault.get().read { $0.shared.root.records.map { Name($0) }.encoded }],
      parse: show),
    Parser("archive", seeds: try archiveSeeds()) { bytes in
      let start = Array((bytes + repeatElement(0, count: 112)).prefix(112))
      _ = try? Preamble(start + sha256(start).prefix(16), of: "fuzz")?.fileSize
      _ = try Inventory(decoding: bytes.dropFirst(112), under: kek).deviceOnlyRecords(in: Keyring())
    },
  ]

  private static func rootSeeds() throws -> [[UInt8]] {
    let (vault, remote) = (try stocked().vault, TestRemote())
    try vault.add(remote)
    try vault.sync(remote)
    let inline = try vault.read { $0.shared.root.encoded }
    try vault.write { ($0.shared.needsRewrite, $0.shared.isChanged) = (true, true) }
    return [inline, try vault.read { $0.shared.root.encoded }]
  }

  private static func archiveSeeds() throws -> [[UInt8]] {
    let key = Key<Role.Archive>(device: SecretBytes(copying: [1]), salt: [])
    let preamble = Preamble(
      cost: .standardArgon2id, salt: noise(32), inventoryChunks: 1, chunks: 9, key: key)
    return try vault.get().withImage(withKeys: true, withDeviceOnly: false) {
      [preamble.bytes.prefix(112) + $0.inventory.encoded(under: kek)]
    }
  }

  /// Takes a segment's plaintext as far as a listing, a merge and one more edit.
  @Sendable private static func show(_ bytes: [UInt8]) throws {
    let vault = try vault.get()
    var catalog = try vault.read { $0 }
    var other = Ledger(in: vault.storage)
    for record in try [Name](decoding: bytes[...]) { other.save(try Entry(decoding: record.bytes)) }
    try catalog.shared.merge(other) { _ in true }
    try catalog.show(at: vault.now)
    for entry in catalog.tree.placed {
      _ = try? vault.describe(entry, in: catalog.tree).modified.instant.rfc3339
      _ = try vault.storage.open(entry).finish(at: vault.now).encoded
    }
  }
}
