import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// Reads other programs' files, and accounts for every record in them.
package final class Importer {
  package struct Options {
    /// Nil to tell each file's format by its content.
    package var format: ImportFormat?
    /// The folder of the vault that everything goes into.
    package var folder = ItemPath.top
    /// That of any text that has no byte order mark, as iconv names it. Nil for UTF-8.
    package var encoding: String?
    /// The bytes of a KeePass key file.
    package var keyFile: [UInt8]?
    /// For a CSV file: which column, by its heading or its number, fills which field.
    package var columns: [(field: String, column: String)] = []
    /// Gives a file's password. After a wrong one it is called again, with the number of tries so
    /// far, until it returns nil.
    package var password: (_ file: String, _ tries: Int) throws -> SecretBytes? = { _, _ in nil }
    package var stop = Cancellation.never
    /// Where what has to be put aside goes, sealed and without a name.
    package var scratchFolder = Spool.usualFolder

    package init() {}
  }

  /// An item, the bytes of its files, and what did not come along as it was.
  typealias Reading = (item: IncomingItem, payloads: [Payload], warnings: [Message])

  private static let recordLimit = 1_000_000
  private static let tooManyRecords = CofferError(
    .invalid, "One import may have at most \(recordLimit) records. Do it in parts.")

  let options: Options
  /// Those that it tells by their content, in the order in which they are tried.
  let formats: [ImportFormat]
  /// That of a file which none of them recognises, if its columns have been named.
  private let tableFormat: ImportFormat
  /// What has been read, in the order of the files.
  package private(set) var items: [IncomingItem] = []
  /// Where each item is from. Nil for a folder that is no record of its own.
  private var places: [ImportReport.Place?] = []
  private var payloads: [IncomingItem.Content: Payload] = [:]
  /// For the files within an export that cannot be read a second time where they are.
  private(set) lazy var spool = Spool(
    memoryLimit: ImportFile.spoolMemory, spillingInto: options.scratchFolder)
  private var report = ImportReport()
  private(set) var fileName = ""
  var batches = MigrationBatches()
  private var zipPassword: SecretBytes?

  init(_ options: Options, formats: [ImportFormat], tableFormat: ImportFormat) {
    self.options = options
    self.formats = formats
    self.tableFormat = tableFormat
  }

  /// Reads one file. If it is of no use as a whole, that is one failure, and none of it is kept.
  package func read(_ name: String, _ open: () throws -> ImportFile) throws {
    let (count, before) = (items.count, report)
    (fileName, zipPassword) = (name, nil)
    do {
      let file = try open()
      file.encoding = options.encoding
      try read(file, as: options.format ?? format(of: file))
    } catch  where CofferError(error).kind != .cancelled {
      items.removeLast(items.count - count)
      places.removeLast(places.count - count)
      report = before
      report.failures.append((ImportReport.Place(file: name), CofferError(reading: error)))
    }
  }

  /// The bytes of each item's `contents`, end to end. They are read again as they are asked for.
  package func contents() -> ByteStream {
    var (wanted, current) = (items.lazy.flatMap(\.contents).makeIterator(), ByteStream([]))
    return ByteStream { [payloads] in
      do {
        if let part = try current.next() { return part }
        guard let payload = wanted.next().flatMap({ payloads[$0] }) else { return nil }
        current = try payload.open()
        return []
      } catch  where CofferError(reading: error).kind == .damaged {
        // All of it has been read once without a fault.
        throw CofferError.changedWhileRead
      }
    }
  }

  /// The account of it all, given what the vault made of ``items``.
  package func report(_ arrivals: [Arrival]) -> ImportReport {
    var report = report
    report.warnings += batches.warnings
    for case (let index, let place?) in places.enumerated() {
      switch arrivals[index] {
      case .imported:
        report.imported += 1
        if items[index].isTrashed { report.trashed += 1 }
      case .duplicate: report.duplicates += 1
      case .failed(let error): report.failures.append((place, error))
      }
    }
    return report
  }

  // MARK: For the formats

  /// Takes one record. If `make` throws, the record has failed, and the rest go on.
  ///
  /// - Parameters:
  ///   - place: Where it is in the file: `line 7`, `item 3`.
  ///   - title: What to call it if it fails.
  func record(_ place: String, titled title: String? = nil, _ make: () throws -> ImportedRecord)
    throws
  {
    guard items.count + report.failures.count < Self.recordLimit else { throw Self.tooManyRecords }
    var made: ImportedRecord?
    try item(place, titled: title) {
      let record = try make()
      try record.checkSize()
      made = record
      return (record.item, record.payloads, record.warnings)
    }
    guard let made else { return }
    for var login in made.morePasskeys {
      (login.folder, login.isTrashed) = (made.folder, made.isTrashed)
      login.warnings = [
        "A login holds one passkey in Coffer, so a further passkey has become a login of its own."
      ]
      try record(place, titled: title) { login }
    }
  }

  /// Like ``record(_:titled:_:)``, for what is in a vault's terms already. A vault may have any
  /// number of items, so only those that fail count against the limit.
  func item(
    _ place: String, titled title: String?, _ make: () throws -> Reading
  ) throws {
    if items.count.isMultiple(of: 256) { try options.stop.check() }
    guard report.failures.count < Self.recordLimit else { throw Self.tooManyRecords }
    var place = ImportReport.Place(file: fileName, record: place, title: title)
    do {
      let (item, files, warnings) = try make()
      for payload in files { payloads[payload.content] = payload }
      place.title = item.current.title.text
      report.warnings += warnings.map { (place, $0) }
      add(item, from: place)
    } catch {
      guard !(error is Spool.Failure) else { throw error }
      let error = CofferError(reading: error)
      guard ![.cancelled, .wrongPassword, .locked].contains(error.kind) else { throw error }
      report.failures.append((place, error))
    }
  }

  /// Has a folder made even if nothing goes into it.
  func folder(_ names: [String]) {
    var record = ImportedRecord(.folder, title: names.last)
    record.folder = names.dropLast()
    if !record.title.isEmpty { add(record.item, from: nil) }
  }

  /// Says something of the file as a whole.
  func warn(_ message: Message) {
    report.warnings.append((ImportReport.Place(file: fileName), message))
  }

  /// Runs `open` with the file's password, and again with another while it finds that one wrong.
  ///
  /// - Parameter mayBeEmpty: Whether to try the empty password if none can be had.
  func withPassword<Opened>(mayBeEmpty: Bool = false, _ open: (SecretBytes) throws -> Opened) throws
    -> Opened
  {
    var (tries, refusal) = (0, CofferError?.none)
    func attempt(_ password: SecretBytes) throws -> Opened? {
      do { return try open(password) } catch
        where CofferError(reading: error).kind == .wrongPassword
      {
        refusal = CofferError(reading: error)
        return nil
      }
    }
    while let password = try options.password(fileName, tries) {
      if let opened = try attempt(password) { return opened }
      tries += 1
    }
    if let refusal { throw refusal }
    if mayBeEmpty, let opened = try attempt(SecretBytes(copying: [])) { return opened }
    throw CofferError(
      .locked, "It is encrypted, and needs its password.", remedy: .giveFilePassword)
  }

  /// Like ``withPassword(mayBeEmpty:_:)``, where a seal that does not open means a wrong password.
  func unsealed<Opened>(_ open: (SecretBytes) throws -> Opened) throws -> Opened {
    try withPassword { password in
      do { return try open(password) } catch is Unauthentic { throw CofferError.wrongFilePassword }
    }
  }

  /// One file of a ZIP archive, to be read as an export.
  func unpack(_ entry: ZipArchive.PackedFile, from file: ImportFile) throws -> ImportFile {
    let region = try opening(entry, of: file) { try spool.keep($0()) }
    let part = try ImportFile(name: entry.path, region: region)
    part.encoding = options.encoding
    return part
  }

  /// One file of a ZIP archive, to be stored.
  func payload(_ entry: ZipArchive.PackedFile, in file: ImportFile) throws -> Payload {
    try opening(entry, of: file, Payload.init(reading:))
  }

  /// An archive's password is asked for once.
  private func opening<Read>(
    _ entry: ZipArchive.PackedFile, of file: ImportFile,
    _ read: (_ open: @escaping () throws -> ByteStream) throws -> Read
  ) throws -> Read {
    let archive = try file.zip()
    func attempt(with password: SecretBytes?) throws -> Read {
      let result = try read { try archive.open(entry, password: password) }
      zipPassword = password
      return result
    }
    return try entry.isEncrypted && zipPassword == nil
      ? withPassword(attempt) : attempt(with: zipPassword)
  }

  /// Takes a file of a ZIP archive that belongs to no record, as a file of its own.
  func takeAsFile(_ entry: ZipArchive.PackedFile, from file: ImportFile) throws {
    try takeAsFile(entry.path) { try payload(entry, in: file) }
  }

  func takeAsFile(_ path: String, _ read: () throws -> Payload) throws {
    try record(path) {
      var record = ImportedRecord(.file, title: path.folderNames().last)
      record.folder = path.folderNames().dropLast()
      record.content = try read()
      record.warnings = ["This file belongs to no item in the export, so it is stored by itself."]
      return record
    }
  }

  /// Reads what was packed or encrypted in a file, in whichever format it is.
  func read(inner file: ImportFile) throws {
    file.encoding = options.encoding
    try format(of: file).read(file, self)
  }

  /// A file that is sound, but another program's, is not called damaged.
  private func read(_ file: ImportFile, as format: ImportFormat) throws {
    do { try format.read(file, self) } catch
      where CofferError(reading: error).kind == .damaged && !format.recognizes(file)
      && file.mayBeText && formats.contains(where: { $0.recognizes(file) })
    { throw CofferError.notThatFormat }
  }

  private func add(_ item: IncomingItem, from place: ImportReport.Place?) {
    var item = item
    item.folder = options.folder.names + item.folder
    items.append(item)
    places.append(place)
  }

  private func format(of file: ImportFile) throws -> ImportFormat {
    if let format = formats.first(where: { $0.recognizes(file) }) { return format }
    if !file.isOtherThanJSON { try file.requireSound() }
    guard file.folder != nil || !file.head.isEmpty else {
      throw CofferError.damagedFile("It is empty.")
    }
    guard options.columns.isEmpty else { return tableFormat }
    let mayBeTable =
      file.outline.isNull
      && file.start.prefix(while: { $0 != 10 }).contains(where: ",;\t".utf8.contains)
    throw CofferError(
      .invalid, "It is not an export that Coffer knows.",
      remedy: mayBeTable ? .nameColumnsIfTable : .seeFormats)
  }
}
