import CofferKit
import CofferSystem

/// Writes a whole vault as a JSON array, an item to a line, in constant memory.
package struct JSONExport {
  package typealias Sink = (ArraySlice<UInt8>) throws -> Void

  /// How many items were written.
  package private(set) var count = 0
  /// The damaged items, and the damaged files whose content is null.
  package private(set) var failures: [CofferError] = []

  private let sink: Sink
  private let includesFiles: Bool
  private var pending: [UInt8] = []

  /// - Parameter includesFiles: Whether files and attachments have their bytes, in base64.
  package init(_ vault: Vault, includesFiles: Bool, to sink: @escaping Sink) throws {
    self.sink = sink
    self.includesFiles = includesFiles
    try write("[")
    let unreadable = try vault.dump { dumped in
      try write(count == 0 ? "\n  " : ",\n  ")
      try write(dumped)
      count += 1
    }
    failures += unreadable
    try write(count == 0 ? "]\n" : "\n]\n")
    try sink(pending[...])
  }

  private mutating func write(_ dumped: DumpedItem) throws {
    guard let current = dumped.revisions.last else { return }
    try open(dumped.item, as: current, of: dumped) { _ in true }
    try write(", \"history\": [")
    for (revision, next) in zip(dumped.revisions, dumped.revisions.dropFirst()) {
      if revision.number > 1 { try write(", ") }
      // Bytes stand once: in the last revision that has them.
      try open(revision.item, as: revision, of: dumped, withBytes: next.changed.contains)
      try write("}")
    }
    try write("]}")
  }

  /// Writes an item's object up to its closing brace.
  ///
  /// - Parameter withBytes: Whether the file in the field of that label is written out.
  private mutating func open(
    _ item: Item, as revision: Revision, of dumped: DumpedItem, withBytes: (String) -> Bool
  ) throws {
    try open(item.members + [("fields", revision.fieldsJSON)] + revision.historyMembers)
    if item.content != nil && withBytes("content") {
      try writeContent { try dumped.read(revision.number, nil, $0) }
    }
    try write(", \"attachments\": [")
    for (index, file) in item.attachments.enumerated() {
      if index > 0 { try write(", ") }
      try open(file.members)
      if withBytes("attachment \(file.name)") {
        try writeContent { try dumped.read(revision.number, file, $0) }
      }
      try write("}")
    }
    try write("]")
  }

  private mutating func open(_ members: JSON.Members) throws {
    try write(JSON.object(members).bytes.dropLast())
  }

  private mutating func writeContent(_ read: (Sink) throws -> Void) throws {
    guard includesFiles else { return }
    do {
      // What has been written cannot be taken back, so the file is checked first.
      try read { _ in }
    } catch let error as CofferError where error.kind == .damaged {
      failures.append(error)
      return try write(", \"content\": null")
    }
    try write(", \"content\": \"")
    var encoder = Base64Encoder()
    try read { try write(encoder.encode($0)) }
    try write(encoder.finish() + "\"".utf8)
  }

  private mutating func write(_ text: String) throws { try write(text.utf8) }

  private mutating func write(_ bytes: some Collection<UInt8>) throws {
    pending += bytes
    guard pending.count >= 64 << 10 else { return }
    try sink(pending[...])
    pending.removeAll(keepingCapacity: true)
  }
}
