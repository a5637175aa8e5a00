import CofferExchange
import CofferSync
import CofferSystem

/// Archives, and the formats of other programs. A file that is written has mode 0600, and appears
/// whole or not at all.
extension Vault {
  /// Writes the whole vault into one file, which opens anywhere with `password` alone, and reads it
  /// back. Fading items are never in it.
  ///
  /// If the store is damaged this throws. The archive is kept all the same, unless it would have
  /// replaced a file.
  public func backUp(
    to file: String, password: Password, includingDeviceOnly: Bool = false, replacing: Bool = false
  ) throws {
    let file = try translatingErrors {
      try OutputFile(FilePath(file), replacing: replacing, in: files)
    }
    let request = WritePortableArchive(under: password, withDeviceOnly: includingDeviceOnly)
    let backup = try perform(request, to: ArchiveSink(file.draft).write)
    var store = store
    store.monitor = monitor
    try backup.keep(in: file, for: store)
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
      options.format = try format.map(ImportFormat.init(named:))
      options.keyFile = try keyFile.map { try ImportFile.key(at: FilePath($0), until: stop) }
      options.password = { _, tries in tries == 0 ? password?.bytes : nil }
      let importer = Importer(options)
      try importer.read(path.utf8.printable) { try ImportFile(at: FilePath(path), until: stop) }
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
  ///   - password: The archive's. One that opens only on this device has none.
  ///   - vaultPassword: Needed if the store holds other vaults and not this one, which it then opens.
  ///     Needed too for an archive that has no password.
  public func restore(archive path: String, password: Password?, vaultPassword: Password? = nil)
    throws -> Restoration
  {
    func need(_ password: Password?, _ text: String, _ remedy: Remedy) throws -> Password {
      guard let password else { throw CofferError(.locked, text, remedy: remedy) }
      return password
    }
    return try translatingErrors {
      let archive = try openArchive(at: FilePath(path)) {
        try need(password, "The archive has a password.", .giveFilePassword)
      }
      let passwords = RestorePasswords(
        present: { try need(vaultPassword, "The vault's password is needed.", .givePassword) },
        new: { _ in
          try need(
            vaultPassword, "The vault is new to this store, and needs a password.", .givePassword)
        })
      return try restore(archive, passwords)
    }
  }
}
