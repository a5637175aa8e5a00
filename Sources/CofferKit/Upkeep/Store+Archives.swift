import CofferCrypto
import CofferLedger
import CofferSync
import CofferSystem

/// How an archive's reader gets the secrets that it turns out to need. Each throws an error of the
/// kind `locked` if there is no way to ask.
package struct ArchiveSecrets {
  /// The archive's own.
  let filePassword: () throws -> Password
  /// The vault's.
  let password: () throws -> Password
  /// Nil if none were given. Then those that the device remembers are tried.
  let words: Words?

  package init(
    filePassword: @escaping () throws -> Password, password: @escaping () throws -> Password,
    words: Words?
  ) {
    (self.filePassword, self.password, self.words) = (filePassword, password, words)
  }
}

/// An archive, and what was given to open it.
package struct OpenedArchive {
  package let reader: ArchiveReader
  let words: Words?
  /// The vault's.
  let password: Password?

  /// Whether the vault will need a new password.
  package var isByPhrase: Bool { words?.phrase != nil }
}

extension Store {
  /// Opens an archive of any kind.
  package func openArchive(at path: FilePath, with secrets: ArchiveSecrets) throws -> OpenedArchive
  {
    let words = secrets.words
    var password: Password?
    let reader = try openArchive(at: path, filePassword: secrets.filePassword) { cover in
      guard let table = cover.table else { throw CofferError.bothEndsDamaged(of: "\(path)") }
      if let phrase = words?.phrase { return try key(in: table, of: path, for: phrase) }
      guard let keyed = try header(in: table, given: words?.secretKey) else {
        throw Self.refusal(of: path, wereWordsGiven: words != nil)
      }
      guard keyed.header.cost.isWithinCeiling, environment.isCostlyEnough(keyed.header.cost) else {
        throw Self.alteredCost(of: path)
      }
      let typed = try secrets.password()
      password = typed
      return try key(in: table, cover, at: keyed, for: typed)
    }
    return OpenedArchive(reader: reader, words: words, password: password)
  }

  /// Whether an archive opens with words, and this device does not remember the right ones.
  package func lacksSecretKey(of cover: ArchiveCover) throws -> Bool {
    try translatingErrors { try cover.table.map { try header(in: $0, given: nil) == nil } ?? false }
  }

  /// The key of an archive that opens only on this device.
  func archiveKey(salt: [UInt8]) throws -> Key<Role.Archive> {
    try translatingErrors {
      guard let key = try deviceKey() else {
        throw CofferError(
          .locked,
          "This device has no device key, so it neither makes nor opens a device archive. Use an ordinary one."
        )
      }
      return Key(device: key, salt: salt)
    }
  }

  /// Every Secret Key that an archive may have been made under, as far as this device has it. The
  /// keystore is gone through whole, since the store whose header would name one may be lost.
  func secretKeyCandidates() throws -> [StoreSecret] {
    let present = (try? keyedHeaders()) ?? []
    let own = try (present + present.flatMap(formerHeaders)).map(\.secret)
    let names = try environment.keystore.names().filter { $0.hasPrefix("secret-key-") }
    return try own
      + names.compactMap { try environment.keystore.secret(named: $0).flatMap { StoreSecret($0) } }
  }

  fileprivate func openArchive(
    at path: FilePath, filePassword: () throws -> Password,
    standard: (ArchiveCover) throws -> Key<Role.Archive>
  ) throws -> ArchiveReader {
    try translatingErrors {
      try ArchiveReader(at: path, in: files) { cover in
        switch cover.kind {
        case .standard: return try standard(cover)
        case .device: return try archiveKey(salt: cover.salt)
        case .ownPassword(let cost):
          guard cost.isWithinCeiling, environment.isCostlyEnough(cost) else {
            throw Self.alteredCost(of: path)
          }
          return try Key(archivePassword: filePassword().bytes, salt: cover.salt, cost: cost)
        }
      }
    }
  }

  /// With words that are given, the keystore is left alone.
  private func header(in table: KeyTable, given: SecretKey?) throws -> KeyedHeader? {
    for secret in try given.map({ [$0.secret] }) ?? secretKeyCandidates() {
      if let keyed = try table.header(under: secret) { return keyed }
    }
    return nil
  }

  private func key(in table: KeyTable, of path: FilePath, for phrase: RecoveryPhrase) throws
    -> Key<Role.Archive>
  {
    guard let key = try table.key(for: phrase.key) else {
      throw CofferError(
        .wrongPassword,
        "That recovery phrase does not open \(path): it is another vault's, or was not in force when the archive was made. Try another archive."
      )
    }
    return key
  }

  /// The password is the one that the vault had then, or if this store has the vault, its present
  /// one. A guess waits its turn as one at the store does.
  private func key(
    in table: KeyTable, _ cover: ArchiveCover, at keyed: KeyedHeader, for password: Password
  ) throws -> Key<Role.Archive> {
    let refusal = CofferError(
      .wrongPassword,
      "That password does not open the archive. It takes the one that the vault had when the archive was made."
    )
    guard password.bytes.count <= Password.limit else { throw refusal }
    let pair = try RecoveryKey(keyed.ticket(for: password.bytes).master.archives)
    let own = try? keyedHeaders(orGiven: SecretKey(keyed.secret))
    let counter = own?.first ?? keyed
    var found: Key<Role.Archive>?
    // An old password that is right ends no delay. Unlocking counts a wrong one by itself.
    try throttled(at: counter, monitor) {
      found = table.key(for: pair)
      return found == nil && own == nil ? .wrong : .neutral
    }
    if let found { return found }
    do {
      guard let own, let key = try unlock(with: password, at: own).archiveKey(of: cover) else {
        throw refusal
      }
      return key
    } catch let error as CofferError where error.kind == .wrongPassword { throw refusal }
  }

  private static func refusal(of path: FilePath, wereWordsGiven: Bool) -> CofferError {
    wereWordsGiven
      ? CofferError(
        .wrongPassword,
        "Those words are a Secret Key, but not the one under which \(path) was made.",
        remedy: .giveArchiveWords)
      : CofferError(
        .locked, "This device does not have the Secret Key under which \(path) was made.",
        remedy: .giveArchiveWords)
  }

  private static func alteredCost(of path: FilePath) -> CofferError {
    CofferError(
      .damaged,
      "\(path) asks for a key derivation that Coffer never uses, so it has been altered. Use another copy."
    )
  }
}

extension Vault {
  /// Opens an archive of this vault.
  ///
  /// - Parameter password: Asked for only if the archive has one of its own.
  package func openArchive(at path: FilePath, password: () throws -> Password) throws
    -> ArchiveReader
  {
    try store.openArchive(at: path, filePassword: password) { cover in
      guard let key = archiveKey(of: cover) else {
        throw CofferError(
          .invalid,
          "\(path) is an archive of another vault, or was made after another device had replaced this one's key. Name another, or sync first."
        )
      }
      return key
    }
  }

  /// Nil unless this vault wrote it, under its present key or an earlier one.
  fileprivate func archiveKey(of cover: ArchiveCover) -> Key<Role.Archive>? {
    storage.keyring.keys.map { $0.archive(salt: cover.salt) }.first(where: cover.isOpened)
  }
}
