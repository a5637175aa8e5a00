import CofferCatalog
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

@testable import CofferBlocks
@testable import CofferKit
@testable import CofferLedger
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
    try vault.protect(folder: "Private", with: Password("former"))
    try vault.changePassword(ofFolder: "Private", from: Password("former"), to: Password("folder"))
    try vault.changeKey(by: AddRecoveryPhrase(RecoveryPhrase()))
    try vault.remove(["file"])
    try vault.add(remote)
    try vault.sync(remote)
    try vault.perform(RemoveRemote(Name(remote.name)))
    return (device, vault)
  }

  private static let vault = Result {
    try stocked().vault.proceed(OpenFolders(with: Password("folder")))
  }
  private static let format1 = Result {
    try Format1Store.device().unlock(Format1Store.secret("password")).proceed(
      OpenFolders(with: Password(Format1Store.secret("folder-password"))))
  }

  static let stored = [
    Parser("header", seeds: [try vault.get().keyed.header.copies[0].bytes]) { bytes in
      _ = HeaderFiles([Header.fileName(of: bytes): bytes]) { $0.reachesFloor }
    },
    Parser("slot", seeds: [Keyring().rotated(as: .plain).wrapped(under: kek)]) { bytes in
      let keyring = try Keyring(unwrapping: bytes, under: kek)
      _ = Signs(of: keyring, keyring.blockKeys(cipher: .aes256GCM))
    },
    Parser("former-keys", seeds: [try formerKeys().bytes]) { bytes in
      let (keys, files, _) = try formerKeys()
      for path in files.snapshot(under: TestDevice.folder).keys {
        try files.put(bytes, at: path)
      }
      _ = try keys.read()
    },
    Parser("root", seeds: try rootSeeds()) { try load(root: $0, in: vault.get()) },
    Parser("root-format-1", seeds: [try format1Root()]) { try load(root: $0, in: format1.get()) },
    Parser(
      "segment",
      seeds: [
        try vault.get().catalog.read {
          $0.shared.entries.values.map { ByteString($0.bytes) }.encoded
        }
      ]
    ) {
      try show(records(in: $0), in: vault.get())
    },
    Parser("segment-format-1", seeds: try format1Segments()) {
      try show(records(in: $0), in: format1.get())
    },
    Parser("envelope", seeds: try envelopeSeeds(), parse: openEnvelope),
    Parser("memo", seeds: try memoSeeds(), parse: remember),
    Parser("archive", seeds: try archiveSeeds()) { bytes in
      let start = Array((bytes + repeatElement(0, count: 112)).prefix(112))
      _ = try? Preamble(start + sha256(start).prefix(16), of: "fuzz")?.fileSize
      _ = try Inventory(decoding: bytes.dropFirst(112), under: kek).deviceOnlyRecords(in: Keyring())
    },
  ]

  private static func formerKeys() throws -> (
    keys: FormerKeys, files: SimulatedFiles, bytes: [UInt8]
  ) {
    let (keyed, files) = (try vault.get().keyed, TestDevice().files)
    try files.put([], at: TestDevice.folder.appending("former-\(keyed.header.id)-0"))
    let keys = FormerKeys(
      of: keyed.header, secret: keyed.secret, in: TestDevice.folder, files: files)
    try keys.write([(keyed.header, keyed.secret)])
    return (keys, files, files.snapshot(under: TestDevice.folder).values.first ?? [])
  }

  private static func rootSeeds() throws -> [[UInt8]] {
    let (vault, remote) = (try stocked().vault, TestRemote())
    try vault.add(remote)
    try vault.sync(remote)
    let inline = try vault.catalog.read { $0.shared.root.encoded }
    try vault.catalog.write { try $0.renew(segments: true) }
    return [inline, try vault.catalog.read { $0.shared.root.encoded }]
  }

  private static func archiveSeeds() throws -> [[UInt8]] {
    let key = Key<Role.Archive>(device: SecretBytes(copying: [1]), salt: [])
    let preamble = Preamble(
      kind: .ownPassword(.standardArgon2id), salt: noise(32), table: nil, inventoryChunks: 1,
      chunks: 9, key: key)
    let vault = try vault.get()
    return try VaultImage.lend(
      of: vault.local, withKeys: true, withDeviceOnly: false, opener: vault.opener
    ) {
      [preamble.bytes.prefix(112) + $0.inventory.encoded(under: kek)]
    }
  }

  /// Where the first release left its blocks, before any commit has replaced them.
  private static func format1Storage() throws -> Storage {
    let vault = try format1.get()
    return vault.storage.reading(from: try Format1Store.device().store.heap(vault.heap.geometry))
  }

  private static func format1Root() throws -> [UInt8] {
    let storage = try format1Storage()
    return try BlockReader(storage.heap).message(in: storage.findRoots()[0])
  }

  /// The records that migration changes: together, and each by itself.
  private static func format1Segments() throws -> [[UInt8]] {
    let (storage, root) = (try format1Storage(), try Root(decoding: format1Root()[...]))
    let stored = try root.segments.flatMap {
      try $0.rows(keyring: storage.keyring, reader: storage.reader())
    }
    let old = try (stored + root.records.rows).map(Entry.init(decoding:)).filter(\.needsMigration)
      .map { ByteString($0.bytes) }
    return old.map { [$0].encoded } + (old.isEmpty ? [] : [old.encoded])
  }

  private static func sealedRecord() throws -> Record {
    try vault.get().catalog.read { try $0.stored($0.item("Private/b").id)[0].record }
  }

  /// An envelope with its body in the clear.
  private static func envelopeSeeds() throws -> [[UInt8]] {
    let inner = try vault.get().catalog.read { try $0.item("Private/b").record }
    return try sealedRecord().envelopes.map { $0.with(body: inner.encoded).encoded }
  }

  @Sendable private static func openEnvelope(_ bytes: [UInt8]) throws {
    let (vault, envelope) = (try vault.get(), try Envelope(decoding: bytes[...]))
    var record = try sealedRecord()
    let context = Context("envelope-v1", vault.storage.keyring.vault.encoded, record.id.encoded)
    record.envelopes = vault.catalog.openKeys.values.map {
      envelope.with(body: $0.seal(Array(envelope.body), in: context))
    }
    try show([record], in: vault)
  }

  private static func memoSeeds() throws -> [[UInt8]] {
    let (ledger, now) = (try vault.get().catalog.read { $0.shared }, try vault.get().now)
    let copies = ledger.entries.values.map {
      Memo(
        .random(), .copy(KeptCopy($0, since: now, cause: .purged, lock: nil, wasProtected: false)))
    }
    return (copies + ledger.memos.values).map { Array($0.bytes) }
  }

  /// Takes a memo as far as the listing of both kinds of trash.
  @Sendable private static func remember(_ bytes: [UInt8]) throws {
    let memo = try Memo(row: bytes[...]) { _ in nil }
    try show([], in: vault.get()) { $0.remember(memo) }
  }

  private static func load(root bytes: [UInt8], in vault: Vault) throws {
    let root = try Root(decoding: bytes[...])
    _ = (root.digest(in: .zero), root.encoded)
    _ = try Ledger(of: root, in: vault.storage).root.encoded
  }

  private static func records(in segment: [UInt8]) throws -> [Record] {
    let content = try Table<Entry>.Content([ByteString](decoding: segment[...]).map(\.bytes))
    let long = try content.waiting.map { row in
      try Record(row: row.bytes) { id in content.chapters.first { $0.id == id } }
    }
    // What a look through its row has let in must decode.
    return long
      + content.rows.map {
        guard let record = try? $0.record else { fatalError("an entry has no record") }
        return record
      }
  }

  /// Takes records as far as a migration, a merge, a listing and one more edit.
  private static func show(
    _ records: [Record], in vault: Vault, after change: (inout Ledger) -> Void = { _ in }
  ) throws {
    var ledger = try vault.catalog.read { $0.shared }
    let other = try Ledger(of: records, in: vault.storage)
    try ledger.merge([other], segments: []) { _ in true }
    change(&ledger)
    // A merge may prefer the vault's own copy, so the records are shown by themselves too.
    for ledger in [ledger, other] {
      let snapshot = try Snapshot(
        of: [(.shared, ledger)], folderKeys: vault.catalog.openKeys, on: vault.catalog.device)
      for entry in snapshot.tree.placed {
        let item = try? snapshot.describe(entry)
        _ = (item?.modified.description, item?.expires?.description)
        _ = try snapshot.open(entry).finish(at: vault.now).encoded
      }
      let own = try OwnTrash(snapshot, isProven: true)
      for row in own.rows { _ = try? own.describe(row).expires?.description }
      _ = try ledger.phrases.map(snapshot.describe)
      _ = try (snapshot.warnings(), snapshot.needlessCopies(), snapshot.dueTrash)
    }
  }
}

extension Envelope {
  fileprivate func with(body: [UInt8]) -> Envelope {
    Envelope(
      placement: placement, seal: seal, level: level, edits: edits, streams: streams,
      hasConflict: hasConflict, body: body[...])
  }
}
