import CofferCrypto
import CofferExchange
import CofferSync
import CofferSystem

/// Archives, and the formats of other programs. A file that is written has mode 0600, and appears
/// whole or not at all.
extension Vault {
  /// Writes the whole vault into one file, and reads it back. It opens anywhere with the vault's
  /// password and the Secret Key, or with a recovery phrase. Fading items are never in it.
  ///
  /// If the store is damaged this throws. The archive is kept all the same, unless it would have
  /// replaced a file.
  public func backUp(to file: String, includingDeviceOnly: Bool = false, replacing: Bool = false)
    throws
  {
    try perform(
      SaveArchive(as: FilePath(file), withDeviceOnly: includingDeviceOnly, replacing: replacing)
    ).backup.requireSound()
  }

  /// The same for an archive that opens with `password` alone.
  ///
  /// - Parameter evenIfWeak: Whether to take a password that is easy to guess.
  public func backUp(
    to file: String, password: Password, evenIfWeak: Bool = false,
    includingDeviceOnly: Bool = false,
    replacing: Bool = false
  ) throws {
    let file = try translatingErrors {
      try OutputFile(FilePath(file), replacing: replacing, in: files)
    }
    let request = WritePortableArchive(
      under: password, withDeviceOnly: includingDeviceOnly, evenIfWeak: evenIfWeak)
    let backup = try perform(request, to: ArchiveSink(file.draft).write)
    try backup.keep(in: file, for: watchedStore)
    try perform(NoteBackup(backup, at: file.draft.path))
    try backup.requireSound()
  }

  /// Brings in what another password manager or authenticator has exported. What the vault has
  /// already is left out. A record that fails does not stop the rest, but a file that is of no use
  /// as a whole is an error. What did not come along as it was goes to ``Monitor/notice``.
  ///
  /// - Parameters:
  ///   - format: One of the names that `docs/import.md` lists. By default it is told from the content.
  ///   - password: The file's, if it is encrypted.
  ///   - keyFile: The path of a KeePass key file.
  ///   - encoding: As iconv names it, for text that is neither UTF-8 nor marked UTF-16.
  public func importFile(
    _ path: String, into folder: ItemPath = .top, format: String? = nil, password: Password? = nil,
    keyFile: String? = nil, encoding: String? = nil
  ) throws -> ImportReport {
    try translatingErrors {
      let stop = monitor.cancellation
      var options = Importer.Options()
      (options.folder, options.encoding, options.stop) = (folder, encoding, stop)
      options.scratchFolder = store.environment.scratchFolder
      options.format = try format.map(ImportFormat.init(named:))
      options.keyFile = try keyFile.map { try ImportFile.key(at: FilePath($0), until: stop) }
      options.password = { _, tries in tries == 0 ? password?.bytes : nil }
      let importer = Importer(options)
      try importer.read(path.utf8.printable) {
        try ImportFile(at: FilePath(path), spillingInto: options.scratchFolder, until: stop)
      }
      let report = try importer.finish { self }
      if let error = report.fileFailure { throw error }
      for (place, message) in report.warnings { monitor.tell(message.introduced(by: "\(place):")) }
      return report
    }
  }

  /// Writes every item that is in sight into a file for another program.
  ///
  /// - Parameters:
  ///   - format: `json`, which holds everything, `kdbx`, `bitwarden`, `cxf`, `csv`, `spreadsheet` or
  ///     `otpauth`.
  ///   - password: For `kdbx`, which alone is encrypted.
  public func export(
    to file: String, format: String, password: Password? = nil, replacing: Bool = false
  ) throws -> ExportReport {
    try translatingErrors {
      var options = Exporter.Options()
      options.password = password?.bytes
      return try Export(as: ExportFormat(named: format), options).write(
        to: OutputFile(FilePath(file), replacing: replacing, in: files), from: self)
    }
  }
}

extension Store {
  /// Brings an archive's vault back. A missing store is made, and opens with the password that the
  /// vault had. If the store has the vault, the two are merged, and what has been deleted since comes
  /// back in `Restored`. If this is cut short, it can be called again.
  ///
  /// - Parameters:
  ///   - password: The archive's own, if it has one.
  ///   - vaultPassword: The vault's, for an archive that has none of its own. If the store holds
  ///     other vaults and not this one, it opens this one there.
  ///   - secretKey: That of the archive, if this device does not remember it.
  public func restore(
    archive path: String, password: Password? = nil, vaultPassword: Password? = nil,
    secretKey: SecretKey? = nil
  ) throws -> Restoration {
    try restore(FilePath(path), password, vaultPassword, words: secretKey.map(Words.secretKey))
  }

  /// The same with a recovery phrase alone. The vault then opens with `newPassword`.
  public func restore(archive path: String, recoveryPhrase: String, newPassword: Password) throws
    -> Restoration
  {
    try restore(FilePath(path), nil, newPassword, words: .phrase(RecoveryPhrase(recoveryPhrase)))
  }

  private func restore(_ path: FilePath, _ own: Password?, _ ofVault: Password?, words: Words?)
    throws -> Restoration
  {
    func need(_ password: Password?, _ text: String, _ remedy: Remedy) throws -> Password {
      guard let password else { throw CofferError(.locked, text, remedy: remedy) }
      return password
    }
    let present = { try need(ofVault, "The vault's password is needed.", .givePassword) }
    let secrets = ArchiveSecrets(
      filePassword: { try need(own, "The archive has a password.", .giveFilePassword) },
      password: present, words: words)
    let passwords = RestorePasswords(present: present) { _ in
      try need(ofVault, "The vault is new to this store, and needs a password.", .givePassword)
    }
    return try restore(openArchive(at: path, with: secrets), passwords)
  }
}

extension RecoveryPhrase {
  init(_ words: String) throws { try self.init(words: SecretBytes(copying: words.utf8)) }
}
