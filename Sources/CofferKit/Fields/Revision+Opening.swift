import CofferLedger

extension Revision {
  /// - Parameters:
  ///   - version: The change that began it.
  ///   - reveal: Whether to open the masked fields too.
  ///   - isKeyExact: Whether an SSH key is given as it is stored.
  init(
    _ open: OpenRecord, number: Int, since version: Edit?, in folder: ItemPath, reveal: Bool,
    isKeyExact: Bool = false
  )
    throws
  {
    let record = open.record
    let item = try Item(open, at: folder.appending(Name(record[Field.title]?.data ?? [])))
    let fields = try record.values.compactMap { value -> OpenField? in
      guard let name = Field.secret.member(value.field)?.text else { return nil }
      let isShown = reveal || !item.spec(of: name).isMasked
      guard isShown else { return OpenField(name: name, value: nil) }
      let isAsStored = isKeyExact && record.type == .ssh && name == ItemType.ssh.mainField
      return OpenField(
        name: name, value: try isAsStored ? open.plaintext(of: value) : open.shownText(of: value))
    }
    let set = version?.values.map(\.field) ?? []
    let changed = set.filter { $0 != Field.created && $0 != Field.importMark }.map(Field.label)
      .withoutRepeats
    self.init(number: number, item: item, fields: fields, changed: changed)
  }

  /// Every state that an entry has been in, oldest first.
  static func all(of entry: Entry, in folder: ItemPath, _ keyring: Keyring, reveal: Bool) throws
    -> [Revision]
  {
    let record = try entry.record
    return try zip(record.revisions, record.versions).enumerated().map { index, each in
      try Revision(
        OpenRecord(each.0, keyring: keyring), number: index + 1, since: each.1, in: folder,
        reveal: reveal)
    }
  }

  /// Whether it shows a field that an open vault alone is not enough for.
  var revealsGuardedField: Bool {
    fields.contains { $0.value != nil && item.spec(of: $0.name).isGuarded }
  }
}
