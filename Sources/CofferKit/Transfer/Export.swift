import CofferExchange

/// Writes every item out, in the format of another program.
package struct Export: DownloadRequest {
  package static let policy = Policy.needsPassword

  private let format: ExportFormat
  private let options: Exporter.Options

  package init(as format: ExportFormat, _ options: Exporter.Options) {
    (self.format, self.options) = (format, options)
  }

  package func run(in vault: Vault, to sink: Sink) throws -> ExportReport {
    guard format.isEncrypted == (options.password != nil) else {
      throw CofferError(
        .invalid,
        format.isEncrypted
          ? "\(format.name) is encrypted. Choose a password for it."
          : "\(format.name) is never encrypted. Use kdbx, or make a backup.")
    }
    guard options.password?.count != 0 else {
      throw CofferError(.invalid, "The file's password is empty. Choose one.")
    }
    var options = options
    options.stop = vault.monitor.cancellation
    return try withoutActuallyEscaping(sink) {
      try Exporter(
        Dump(of: vault, isExact: format.name == ExportFormat.json.name).visit, as: format, options,
        to: $0
      ).report
    }
  }

  /// The same into a file, and into further ones if the other program cannot take it all at once.
  /// None has its name before all are written.
  package func write(to file: OutputFile, from vault: Vault) throws -> ExportReport {
    let further = FurtherFiles(after: file.draft.path, replacing: file.replacing)
    var options = options
    options.furtherFiles = further
    let report = try vault.perform(Export(as: format, options), to: file.draft.write)
    try translatingErrors {
      try further.publish()
      try file.publish()
    }
    return report
  }
}
