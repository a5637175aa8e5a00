import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSync
import CofferSystem

/// What opens a mirror's file.
struct MirrorSecret: Equatable {
  /// Empty if a key file alone opens it.
  var password: SecretBytes
  /// The key in its key file, if it has one.
  var keyFile: [UInt8] = []

  func key(until stop: Cancellation) -> KeePassKey {
    KeePassKey(password: password.count == 0 ? nil : password, keyFile: keyFile, until: stop)
  }

  /// The field of the vault's settings that is set once a database has given this up. Whoever was shut out
  /// by that can put an old copy back, which no device may then bring up to date.
  func retirement(from database: Identifier) -> Name {
    var plain = ByteWriter.encode(capacity: 16 << 10) { writer in
      writer.value(database)
      password.withCopy { writer.blob($0) }
      writer.blob(keyFile)
    }
    defer { plain.wipe() }
    return Field.retiredSecret(Name("\(Identifier(derivedAs: "mirror-retired-v1", from: plain))"))
  }
}

/// What one store keeps about one mirror. It is never synced, and enters no archive.
struct Mirror: Equatable {
  let id: Identifier
  let target: Name
  var share: Share
  /// What opens the file, and until a round has ended, what opened it before.
  private var secrets: Sealed
  /// When a round last ended well. Nil while it is being joined.
  var synced: Instant?
  /// The digests of the file and of the scope then. While both stay, there is nothing to do.
  var seenFile = Identifier.zero
  var seenScope = Identifier.zero
  /// The files beside it that have been looked at: each as it was then, and its name.
  var seenCopies: [Identifier] = []
  /// The digests of those that have something which the vault has not taken in.
  var unspentCopies: [Identifier] = []
  /// The UUIDs that wait for a sync.
  var waiting: [Identifier: Wait] = [:]
  /// Those of the entries that hold something which the vault has not taken in.
  var untaken: [Identifier] = []
  /// Those of the last round.
  var problems: [MirrorProblem] = []

  init(_ target: Name, _ share: Share, secret: MirrorSecret, in keyring: Keyring) throws {
    (id, self.target, self.share) = (.random(), target, share)
    secrets = try Self.seal([secret], in: keyring)
  }

  /// The present one first.
  func secrets(in keyring: Keyring) throws -> [MirrorSecret] {
    var plain = try keyring.key(of: secrets.epoch).catalog.open(
      secrets.bytes, in: Self.context(keyring))
    defer { plain.wipe() }
    var reader = ByteReader(plain[...])
    return try reader.list {
      MirrorSecret(password: SecretBytes(copying: try $0.blob()), keyFile: Array(try $0.blob()))
    }
  }

  mutating func setSecrets(_ all: [MirrorSecret], in keyring: Keyring) throws {
    secrets = try Self.seal(all, in: keyring)
  }

  func hasSecrets(of other: Mirror) -> Bool { secrets == other.secrets }

  func isSuspended(in snapshot: Snapshot) throws -> Bool {
    try share.outsideStamp != snapshot.shared.outsideStamp
  }

  /// Two devices can add one file, each with another folder, before they hear of each other. Each would
  /// then take the other's items out of it, for ever.
  func requireNoRival(in snapshot: Snapshot) throws {
    func isLive(_ folder: Identifier) -> Bool {
      folder == Tree.top || snapshot.tree.entries[folder].map(snapshot.tree.isLive) == true
    }
    let own = [share.folder] + snapshot.mirrorRoots(of: share.folder)
    let hasRival = try snapshot.shared.shares.contains {
      $0.database == share.database && $0.outsideStamp == share.outsideStamp
        && !own.contains($0.folder) && (isLive($0.folder) || isLive(share.folder))
    }
    guard hasRival else { return }
    throw CofferError(
      .conflict, "Another device keeps it in step with another folder, so one of the two must end.",
      remedy: .removeMirror)
  }

  func file(of vault: Vault) throws -> MirrorFile {
    MirrorFile(
      try Target(target.bytes), owner: id, files: vault.store.files,
      until: vault.monitor.cancellation)
  }

  private static func seal(_ all: [MirrorSecret], in keyring: Keyring) throws -> Sealed {
    var plain = ByteWriter.encode(capacity: 16 << 10) { writer in
      writer.list(all) { writer, secret in
        secret.password.withCopy { writer.blob($0) }
        writer.blob(secret.keyFile)
      }
    }
    defer { plain.wipe() }
    return Sealed(
      epoch: keyring.epoch,
      bytes: try keyring.key(of: keyring.epoch).catalog.seal(plain, in: context(keyring)))
  }

  private static func context(_ keyring: Keyring) -> Context {
    Context("mirror-secret-v1", keyring.vault.encoded)
  }
}

extension Mirror: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    (id, target, share, secrets) = (
      try reader.value(), try reader.value(), try reader.value(), try reader.value()
    )
    synced = try Instant?(from: &reader)
    (seenFile, seenScope, seenCopies) = (try reader.value(), try reader.value(), try reader.list())
    waiting = Dictionary(try reader.list { (try $0.value(), try $0.value()) }) { first, _ in first }
    (untaken, unspentCopies, problems) = (try reader.list(), try reader.list(), try reader.list())
  }

  func write(to writer: inout ByteWriter) {
    writer.values(id, target, share, secrets, synced, seenFile, seenScope, seenCopies)
    writer.list(waiting.sorted { $0.key < $1.key }) { $0.values($1.key, $1.value) }
    writer.values(untaken, unspentCopies, problems)
  }
}

private struct MirrorList: StoreState {
  static let label = "mirrors"

  let all: [Mirror]

  init(_ all: [Mirror]) { self.all = all }
  init(from reader: inout ByteReader) throws { all = try reader.list() }
  func write(to writer: inout ByteWriter) { writer.list(all) }
}

extension Snapshot {
  var mirrors: [Mirror] {
    get throws { try shared.state(MirrorList.self)?.all ?? [] }
  }

  func mirror(at target: Name) throws -> Mirror {
    guard let mirror = try mirrors.first(where: { $0.target == target }) else {
      throw CofferError(
        .notFound, "\(target.bytes.printable) is not a mirror of this vault.", remedy: .seeMirrors)
    }
    return mirror
  }

  func bases(of mirror: Mirror) throws -> [Identifier: Base] {
    try shared.state(MirrorBases.self)?.byMirror[mirror.id] ?? [:]
  }
}

extension Transaction {
  /// Adds it, or replaces the one with its id.
  mutating func save(_ mirror: Mirror) throws {
    let all = try snapshot.mirrors
    if all.first(where: { $0.id == mirror.id })?.share != mirror.share {
      try setShare(mirror.share, of: mirror.id)
    }
    try setState(
      MirrorList((all.filter { $0.id != mirror.id } + [mirror]).sorted { $0.target < $1.target }))
  }

  mutating func remove(_ mirror: Mirror) throws {
    let others = try snapshot.mirrors.filter { $0.id != mirror.id }
    try setState(others.isEmpty ? nil : MirrorList(others))
    try setBases(nil, of: mirror)
    try setShare(nil, of: mirror.id)
  }

  mutating func setBases(_ bases: [Identifier: Base]?, of mirror: Mirror) throws {
    var all = try snapshot.shared.state(MirrorBases.self) ?? MirrorBases()
    all.byMirror[mirror.id] = bases
    try setState(all.byMirror.isEmpty ? nil : all)
  }
}
