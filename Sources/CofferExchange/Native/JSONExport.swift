import CofferModel
import CofferSystem

extension ExportFormat {
  package static let json = ExportFormat("json", suffix: "json") {
    try JSONExport(exporter: $0).write()
  }
}

/// Writes a whole vault as a JSON array, an item to a line, in constant memory.
private struct JSONExport {
  let exporter: Exporter

  func write() throws {
    try exporter.write("[")
    let unreadable = try exporter.items { dumped in
      try exporter.write(exporter.count == 0 ? "\n  " : ",\n  ")
      try write(dumped)
      exporter.count += 1
    }
    exporter.failures += unreadable
    try exporter.write(exporter.count == 0 ? "]\n" : "\n]\n")
  }

  private func write(_ dumped: DumpedItem) throws {
    guard let current = dumped.revisions.last else { return }
    try open(dumped.item, as: current, of: dumped) { _ in true }
    try exporter.write(", \"history\": [")
    for (revision, next) in zip(dumped.revisions, dumped.revisions.dropFirst()) {
      if revision.number > 1 { try exporter.write(", ") }
      // Bytes stand once: in the last revision that has them.
      try open(revision.item, as: revision, of: dumped, withBytes: next.replacesFile)
      try exporter.write("}")
    }
    try exporter.write("]}")
  }

  /// Writes an item's object up to its closing brace.
  ///
  /// - Parameter withBytes: Whether an attachment is written out, or for nil, the content.
  private func open(
    _ item: Item, as revision: Revision, of dumped: DumpedItem, withBytes: (Item.File?) -> Bool
  ) throws {
    try open(item.exactMembers + [("fields", revision.fieldsJSON)] + revision.historyMembers)
    if item.content != nil && withBytes(nil) {
      try writeContent { try dumped.read(revision.number, nil, $0) }
    }
    try exporter.write(", \"attachments\": [")
    for (index, file) in item.attachments.enumerated() {
      if index > 0 { try exporter.write(", ") }
      try open(file.members)
      if withBytes(file) {
        try writeContent { try dumped.read(revision.number, file, $0) }
      }
      try exporter.write("}")
    }
    try exporter.write("]")
  }

  private func open(_ members: JSON.Members) throws {
    try exporter.write(JSON.object(members).bytes.dropLast())
  }

  private func writeContent(_ read: (Exporter.Sink) throws -> Void) throws {
    guard exporter.options.includesFiles else { return }
    do {
      // What has been written cannot be taken back, so the file is checked first.
      try read { _ in }
    } catch let error as CofferError where error.kind == .damaged {
      exporter.failures.append(error)
      return try exporter.write(", \"content\": null")
    }
    try exporter.write(", \"content\": \"")
    var encoder = Base64Encoder()
    try read { try exporter.write(encoder.encode($0)) }
    try exporter.write(encoder.finish() + "\"".utf8)
  }
}
