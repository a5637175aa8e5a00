import CofferCrypto
import CofferSystem

/// A field that was set in two places, neither knowing of the other.
package struct Conflict: Equatable, Sendable {
  package struct Choice: Equatable, Sendable {
    /// By the clock of the device that set it.
    package let time: Timestamp
    /// Nil where it is a secret that was left sealed.
    package let value: [UInt8]?
    /// What stands for a value that is not text: `removed`, or a file's size.
    package let note: String?
  }

  package let item: Item
  /// What people call it.
  package let field: String
  /// The one in use first.
  package let choices: [Choice]
}

extension Vault {
  /// Every true conflict, by path.
  ///
  /// - Parameter reveal: Whether to open the masked values too. A wallet's never are.
  package func conflicts(reveal: Bool) throws -> [Conflict] {
    try foldStrays()
    return try read { catalog in
      if !catalog.strays.isEmpty {
        monitor.notice(
          "Some changes wait for a locked folder to be unlocked, or for the device that keeps their item to sync."
        )
      }
      let tree = catalog.tree
      return try tree.placed.filter(tree.isLive).flatMap { entry in
        let open = try storage.open(entry)
        return try open.conflicts.map { field in
          Conflict(
            item: try describe(entry, in: tree), field: Field.label(field),
            choices: try open.record.heads(of: field).reversed().map {
              try choice($0, of: open, in: tree, reveal: reveal && entry.type != .wallet)
            })
        }
      }.sorted { ("\($0.item.path)", $0.field) < ("\($1.item.path)", $1.field) }
    }
  }

  /// Settles conflicts of an item. The other values stay in its history.
  ///
  /// - Parameters:
  ///   - field: As ``Conflict/field`` has it. By default every field in conflict.
  ///   - choice: From 1, the value in use.
  /// - Returns: How many fields were settled.
  package func resolve(_ path: ItemPath, field: String?, choice: Int) throws -> Int {
    try write { catalog in
      var count = 0
      for entry in try catalog.target(path) {
        var open = try storage.open(entry)
        let fields = open.conflicts.filter { field == nil || Field.label($0) == field }
        guard fields.count <= 1 || choice == 1 || field != nil else {
          throw CofferError(
            .invalid,
            "'\(path)' has several conflicts. Name the field: \(fields.map(Field.label).alternatives)."
          )
        }
        for name in fields {
          let heads = Array(open.record.heads(of: name).reversed())
          guard heads.indices.contains(choice &- 1) else {
            throw CofferError(
              .invalid, "There is no value \(choice). Choose one from 1 to \(heads.count).")
          }
          if name == Field.lock, Set(try open.record.folderLocks.map(\.id)).count > 1 {
            throw CofferError(
              .invalid,
              "'\(path)' was protected on two devices. Run 'coffer folder unprotect' on it.")
          }
          open.set(heads[choice - 1].value)
        }
        count += fields.count
        if open.isChanged { try catalog.save(open.finish(at: now)) }
        if fields.contains(Field.lock) { catalog.shared.purged.insert(entry.id) }
      }
      guard count > 0 else {
        throw CofferError(
          .notFound, "'\(path)' has no such conflict. See which there are with 'coffer conflicts'.")
      }
      try catalog.show(at: now)
      return count
    }
  }

  private func choice(
    _ head: (edit: Identifier, value: Value), of open: OpenRecord, in tree: Tree, reveal: Bool
  ) throws -> Conflict.Choice {
    let time = Timestamp(open.record.edits.first { $0.id == head.edit }?.time ?? now)
    func noted(_ note: String) -> Conflict.Choice {
      Conflict.Choice(time: time, value: nil, note: note)
    }
    let value = head.value
    switch value.form {
    case .cleared: return noted("removed")
    case .file: return noted("a file of \(try open.record.file(in: value).stream.size) bytes")
    case .sealed:
      let name = Field.secret.member(value.field)?.text ?? ""
      let isShown = reveal || !open.record.type.kind(of: name).isMasked
      return Conflict.Choice(
        time: time, value: isShown ? try open.plaintext(of: value) : nil, note: nil)
    case .open where value.field == Field.parent:
      let folder = tree.entries[try Identifier(decoding: value.data)].flatMap {
        $0.isPlaced ? $0 : nil
      }
      return noted(folder.map { "in \(tree.path(of: $0))" } ?? "at the top")
    case .open where value.field == Field.urls:
      let list = urls(in: value).map(\.bytes).joined(separator: [UInt8(ascii: " ")])
      return Conflict.Choice(time: time, value: Array(list), note: nil)
    case .open where value.field == Field.title || value.field == Field.username:
      return Conflict.Choice(time: time, value: Array(value.data), note: nil)
    default: return noted("set")
    }
  }
}

extension Conflict.Choice: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      time: try reader.value(), value: try Name?(from: &reader).map { Array($0.bytes) },
      note: try String?(from: &reader))
  }

  package func write(to writer: inout ByteWriter) {
    writer.values(time, value.map { Name($0) }, note)
  }
}

extension Conflict: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(item: try reader.value(), field: try reader.value(), choices: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(item, field, choices) }
}
