import CofferCrypto
import CofferModel
import CofferSystem

/// Writes a vault out, and accounts for all that the format has no room for.
package final class Exporter {
  package typealias Sink = (ArraySlice<UInt8>) throws -> Void

  /// Passes on every item of the vault, and returns what could not be read.
  package typealias Items = ((DumpedItem) throws -> Void) throws -> [CofferError]

  package struct Options {
    package var includesFiles = true
    /// For an encrypted format.
    package var password: SecretBytes?
    package var stop = Cancellation.never
    /// When the export says it was made.
    package var time = SystemClock().now
    /// Where an export goes on if the other program cannot take it as one file.
    package var furtherFiles: FurtherFiles?

    package init() {}
  }

  /// What not every format can hold.
  enum Part { case files, history, trash, emptyFolders }

  let items: Items
  let options: Options
  /// How many items were written.
  var count = 0
  /// The damaged items and files.
  var failures: [CofferError] = []

  private var sink: Sink
  private var pending: [UInt8] = []
  /// For each kind of thing that was left out, the paths of the items that had it, by their ids.
  private var omitted: [String: [String: String]] = [:]
  /// The same for what was kept, but not in its usual place.
  private var moved: [String: [String: String]] = [:]

  /// Does the whole export.
  package init(
    _ items: @escaping Items, as format: ExportFormat, _ options: Options, to sink: @escaping Sink
  )
    throws
  {
    self.items = items
    self.options = options
    self.sink = sink
    try format.write(self)
    try flush()
  }

  package var report: ExportReport {
    func remarks(_ kinds: [String: [String: String]]) -> [ExportReport.Remark] {
      kinds.sorted { $0.key < $1.key }.map { .init(what: $0.key, paths: $0.value.values.sorted()) }
    }
    var report = ExportReport()
    (report.count, report.failures) = (count, failures)
    (report.omissions, report.moves) = (remarks(omitted), remarks(moved))
    report.furtherFiles = options.furtherFiles?.drafts.map { "\($0.path)" } ?? []
    return report
  }

  // MARK: For the formats

  /// Passes on each item, without the parts that the format cannot hold.
  func each(keeping parts: Set<Part>, _ body: (ExportedItem) throws -> Void) throws {
    let hasFiles = parts.contains(.files) && options.includesFiles
    let unreadable = try items { dumped in
      guard var item = ExportedItem(dumped) else { return }
      if item.isTrashed && !parts.contains(.trash) { return omit("what is in the trash", of: item) }
      if item.item.isProtected { omit("the locks on folders", of: item) }
      if item.type == .folder {
        guard parts.contains(.emptyFolders), !item.isTrashed else {
          return item.item.isProtected ? () : omit("empty folders", of: item)
        }
        return try body(item)
      }
      if !hasFiles {
        if item.type == .file { return omit("files", of: item) }
        if !item.files.isEmpty { omit("attachments", of: item) }
        item.removeFiles()
      }
      if !parts.contains(.history) && !item.history.isEmpty { omit("history", of: item) }
      if item.item.isDeviceOnly {
        omit("the fading or binding of items, which are written as ordinary ones", of: item)
      }
      if !item.isNamedInText { omit("bytes that are not text in names, URLs and tags", of: item) }
      if item.hasBytes {
        move("Values that are not text are in custom fields, in base64", of: item)
      }
      try body(item)
      count += 1
    }
    failures += unreadable
  }

  /// Notes that something of an item is left out.
  func omit(_ what: String, of item: ExportedItem) {
    let path = "\(item.item.path)"
    if omitted[what]?[item.item.id] == nil { omitted[what, default: [:]][item.item.id] = path }
  }

  /// Notes that something of an item is kept in another place than its own.
  ///
  /// - Parameter sentence: What went where, without a full stop.
  func move(_ sentence: String, of item: ExportedItem) {
    moved[sentence, default: [:]][item.item.id] = "\(item.item.path)"
  }

  /// Ends the file that is being written, and goes on in `draft`.
  func continueWriting(in draft: any DraftFile) throws {
    try flush()
    sink = draft.write
  }

  /// Nil for a damaged file, which is then one of the failures.
  func bytes(of file: ExportedItem.File) throws -> [UInt8]? {
    var bytes: [UInt8] = []
    do { try file.read { bytes += $0 } } catch let error as CofferError where error.kind == .damaged
    {
      if !failures.contains(error) { failures.append(error) }
      return nil
    }
    return bytes
  }

  func write(_ text: String) throws { try write(text.utf8) }

  func write(_ bytes: some Collection<UInt8>) throws {
    pending += bytes
    if pending.count >= 64 << 10 { try flush() }
  }

  /// Writes the next item of a JSON array, on a line of its own.
  func write(element: JSON) throws {
    try write(count == 0 ? "\n  " : ",\n  ")
    try write(element.bytes)
  }

  private func flush() throws {
    try sink(pending[...])
    pending.removeAll(keepingCapacity: true)
  }
}
