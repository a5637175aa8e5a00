import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Turns the new states of one node into edits of its record. Each replaces only the values that its
/// maker had before them, so a field that was changed here too ends in a conflict, with both.
struct NodeChanges {
  let node: KeePassNode
  let type: ItemType
  let lineage: Lineage
  let edits: EditIDs
  let records: RecordReader
  let attachments: IncomingAttachments
  /// Whether the program that saved the file last has made these states.
  let isFresh: Bool
  let now: Instant

  private var document: KeePassDocument { records.document }

  /// - Parameter prepare: Sets what the first edit of a new record has besides.
  func applied(
    to stored: Record, in snapshot: Snapshot, prepare: (inout OpenRecord) -> Void = { _ in }
  )
    throws -> Record
  {
    var (record, before) = (stored, try startingValues)
    let states = try holdable(lineage.states)
    // One run is to find the attachments of all, though it gets no further than the first that has one.
    if states.count > 1 {
      _ = try states.reduce(before) { Digests(try arriving($1, after: $0).settingsByField) }
    }
    for state in states {
      var open = snapshot.open(record)
      let version = try arriving(state, after: before)
      let (written, after) = (try self.written(open, before), version.settingsByField)
      defer { before = Digests(after) }
      let changed = Set(written.keys).union(after.keys).filter { field in
        !before.matches(after[field], in: field)
          && written[field]?.isOnlyWorn(to: after[field]) != true
          && !(written[field] != nil && after[field]?.isBrokenReference == true)
          && (lineage.isProven || isNews(after[field], field, open, state))
      }
      guard !changed.isEmpty else { continue }

      let values = try document.version(state, of: node, as: type, isFresh: isFresh).settingsByField
      let names = Dictionary(changed.sorted().map { (ownName(of: $0, written, open), $0) }) { $1 }
      let time = time(of: state, after: record)
      for (own, field) in names.sorted(by: { $0.key < $1.key })
      where after[field] != written[field] || open.record.heads(of: own).count > 1 {
        guard let setting = values[field] else {
          open.clear(own)
          continue
        }
        try open.set(
          own, to: setting, from: try attachments.files(for: setting, of: node), at: time)
      }
      if !record.hasOpenChanges { prepare(&open) }
      record = open.finish(as: edits.id(of: state, changing: Array(changed)), at: time) {
        [before, open] value in
        guard let field = names[value.field] else { return false }
        // An attachment that is too large for the file was never before them.
        if value.form == .file, written[field] == nil { return false }
        if value == open.record.heads(of: value.field).last?.value,
          before.matches(written[field], in: field)
        {
          return true
        }
        return value.form != .file && before.matches(open.setting(of: value), in: field)
      }
    }
    return record
  }

  /// What each of the new states has that the start had not, for a node whose record is out of reach.
  func newValues(where isWanted: (KeePassState) -> Bool) throws -> [Settings] {
    let before = try startingValues
    return try holdable(lineage.states).filter(isWanted).map { state in
      try arriving(state, after: before).settingsByField.filter { !before.matches($1, in: $0) }
    }
  }

  /// Whether it has been taken out of the recycle bin, and the record has not heard of that.
  var isNewlyRestored: Bool {
    lineage.place == Stamp.bin && document.binned(node) == nil
      && !edits.known.contains(edits.id(ofMoving: node, to: node.parent))
  }

  var presentValues: Settings {
    get throws { try arriving(document.state(of: node), after: Digests()).settingsByField }
  }

  /// Those of each state that a record has never had, where nothing tells of the start.
  func values(unknownTo open: OpenRecord) throws -> [Settings] {
    try holdable(document.history(of: node) + [document.state(of: node)]).map { state in
      try arriving(state, after: Digests()).settingsByField.filter { !open.hasHad($1, in: $0) }
    }
  }

  /// Whether whoever has the node as it is now sees all that the record holds.
  func showsAll(of open: OpenRecord) throws -> Bool {
    let own = try document.version(document.state(of: node), of: node, as: type).settingsByField
    return try written(open, Digests(own)) == own
  }

  /// An earlier state that no vault can hold stays in the entry's history, and holds up none after it.
  private func holdable(_ states: [KeePassState]) throws -> [KeePassState] {
    try states.dropLast().filter { state in
      let version = try document.version(state, of: node, as: type)
      return (try? IncomingItem(type, version).validate()) != nil
    } + states.suffix(1)
  }

  /// Throws if it is over a limit of the vault.
  private func arriving(_ state: KeePassState, after before: Digests) throws -> IncomingItem.Version
  {
    let version = try document.version(state, of: node, as: type)
    try IncomingItem(type, version).validate()
    for file in version.attachments
    where !before.matches(.file(file.content, date: nil), in: Field.attachment(file.name)) {
      attachments.want(file.content, of: node, in: document)
    }
    return version
  }

  private var startingValues: Digests {
    get throws {
      switch lineage.start {
      case .nothing: Digests()
      case .values(let digests): digests
      case .state(let state):
        Digests(try document.version(state, of: node, as: type).settingsByField)
      }
    }
  }

  /// The record as it would be read from the file, had it been written there now.
  private func written(_ open: OpenRecord, _ before: Digests) throws -> Settings {
    guard open.record.hasOpenChanges else { return [:] }
    let version = try records.version(of: open) { field, _ in before.has(field) }
    return try document.asReadBack(version, of: type, in: node.parent).settingsByField
  }

  /// What a stale copy cannot have: a value that the record has never had, nor forgotten since.
  private func isNews(_ setting: Setting?, _ field: Name, _ open: OpenRecord, _ state: KeePassState)
    -> Bool
  {
    guard let setting, !open.hasHad(setting, in: field) else { return false }
    return !open.record.edits.contains {
      $0.kind == .forgetting && Optional($0.time).isAfter(state.time)
    }
  }

  /// A field whose name means something else to KeePass has another in the file.
  private func ownName(of field: Name, _ written: Settings, _ open: OpenRecord) -> Name {
    guard open[field] == nil, Field.secret.member(field) != nil, let setting = written[field] else {
      return field
    }
    return open.record.values.first { written[$0.field] == nil && open.setting(of: $0) == setting }?
      .field ?? field
  }

  /// The node's own, unless its clock is plainly wrong, or it has not moved the time on.
  private func time(of state: KeePassState, after record: Record) -> Instant {
    guard let time = state.time, time <= now,
      !record.hasOpenChanges || state.time.isAfter(lineage.startTime)
    else { return now }
    return time
  }
}

extension Setting {
  /// Whether the other is what some programs make of this by only saving the file.
  fileprivate func isOnlyWorn(to other: Setting?) -> Bool {
    switch (self, other) {
    case (.open(let own), .open(let other)?), (.secret(let own), .secret(let other)?):
      KeePassDocument.mayWear(own.bytes.text, to: other.bytes.text)
    default: false
    }
  }

  /// Whether it refers to an entry that has gone, whose value it had. It goes on having that.
  fileprivate var isBrokenReference: Bool {
    switch self {
    case .open(let text), .secret(let text): text.bytes.folded.includes(Array("{ref:".utf8))
    case .file: false
    }
  }
}
