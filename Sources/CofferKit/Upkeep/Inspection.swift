import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger

/// One reading of every byte that belongs to a vault. Its user holds the blocks lock.
final class Inspection {
  private(set) var report = Verification()
  /// The damaged blocks, by what they hold.
  private(set) var damaged: [BlockKind: Set<BlockName>] = [:]
  /// The notes whose thumbnails cannot be read, by item. They are no loss, as they can be made again.
  private(set) var spoiledNotes: [Identifier: [MediaNote]] = [:]

  /// Those of the damaged blocks that open all the same, and must not be copied from.
  private var forged: Set<BlockName> = []
  private let vault: Vault
  private let blocks: BlockReader

  init(of vault: Vault) throws {
    self.vault = vault
    blocks = BlockReader(vault.heap, fromDisk: true)
    try checkHeaders()
    try checkFormerKeys()
    checkMark()
    // What is in memory says nothing of what the disk holds now.
    vault.catalog.forget()
    var quiet = vault
    quiet.monitor.tell = { _ in }
    let snapshot = try quiet.catalog.read { snapshot in
      try checkStructure(of: snapshot)
      return snapshot
    }
    try checkDigests(in: snapshot)
    try checkItems(in: snapshot)
    try checkHidden(in: snapshot)
    try checkEnvelopes(in: snapshot)
  }

  /// A block of an earlier key opens even if a holder of that key has sealed other bytes in its place.
  private func checkDigests(in snapshot: Snapshot) throws {
    let ledger = snapshot.shared
    forged = try ledger.forgedBlocks(among: ledger.dataBlocks(), vault.monitor)
    for name in forged.sorted() {
      damaged[.data, default: []].insert(name)
      report.faults.append(
        Verification.Fault(
          file: vault.heap.pathInStore(of: name),
          description: "has been sealed anew with an earlier key (content of files)",
          isRepairable: false))
    }
  }

  /// An envelope whose key has no wrap, or that does not open with its keys, is damage.
  private func checkEnvelopes(in snapshot: Snapshot) throws {
    for waiting in try snapshot.waiting() where waiting.reason == .lostKey {
      report.losses.append(
        Verification.Loss(
          item: try snapshot.describe(waiting.folder), part: "its key, and so all that it holds"))
    }
    guard snapshot.visibility.altered > 0, let root = snapshot.shared.roots.first else { return }
    report.faults.append(
      Verification.Fault(
        file: vault.heap.pathInStore(of: root),
        description: "leads to a locked or fading item that has been altered",
        isRepairable: false))
  }

  private func checkMark() {
    guard vault.use.isOlderCopy else { return }
    report.isOlderCopy = true
    report.faults.append(
      Verification.Fault(
        file: Room.folderName,
        description:
          "is older than this device left it: the store has been put back to an earlier copy",
        isRepairable: true))
  }

  private func checkHeaders() throws {
    let found = try vault.store.readHeaders()
    let lost = found.lostCopies(of: vault.keyed.header)
    for name in Set(lost).union(found.faults.keys).sorted() {
      let state = found.faults[name] == nil ? "is missing" : "has been altered"
      report.faults.append(
        Verification.Fault(
          file: name,
          description: lost.contains(name)
            ? "\(state) (a copy of the header)"
            : "is not a sound header; if no store needs it, delete it",
          isRepairable: lost.contains(name)))
    }
  }

  private func checkFormerKeys() throws {
    let keys = vault.store.formerKeys(of: vault.keyed)
    for path in try keys.damagedCopies() {
      report.faults.append(
        Verification.Fault(
          file: path.name.printable,
          description: "is missing or altered (a copy of the former Secret Keys)",
          isRepairable: try keys.read() != nil))
    }
  }

  private func checkStructure(of snapshot: Snapshot) throws {
    report.isCatalogWhole = snapshot.isComplete
    for slot in snapshot.shared.slots {
      // A slot that another key opens can be checked only from the outside.
      let keys = try slot.keys(atHandIn: vault, snapshot)
      for name in slot.copies {
        try check(
          name, as: keys?.recognize(name), .slot,
          "a copy of the \(slot.purpose.name.utf8.printable) slot", isRepairable: keys != nil)
      }
    }
    for (_, ledger) in snapshot.ledgers { try checkStructure(of: ledger) }
  }

  private func checkStructure(of ledger: Ledger) throws {
    for name in ledger.roots where try !ledger.isUnsettled || vault.heap.contains(name) {
      try check(name, .root, "a copy of the root", isRepairable: true)
    }
    for name in ledger.lostRoots {
      try check(name, .root, "a root with no sound copy", isRepairable: false)
    }
    for name in ledger.catalogBlocks.sorted() {
      try check(name, .segment, "a copy of part of the catalog", isRepairable: true)
    }
    for name in ledger.lostBlocks {
      try check(name, .segment, "part of the catalog, with no sound copy", isRepairable: false)
    }
  }

  private func checkItems(in snapshot: Snapshot) throws {
    let tree = snapshot.tree
    var files: [(entry: Entry, part: String, file: StoredFile)] = []
    var losses: [(entry: Entry, part: String)] = []
    files.reserveCapacity(tree.placed.count(where: \.hasStreams))
    for entry in tree.placed where !entry.isFolder {
      try vault.monitor.cancellation.check()
      report.items += 1
      let open = try vault.storage.open(entry)
      var seen: Set<[ByteString]> = []
      let current = open.record.values
      for value in current + open.record.edits.flatMap(\.values)
      where (value.form == .sealed || value.form == .file)
        && seen.insert([ByteString(value.field.bytes), ByteString(value.data)]).inserted
      {
        let part = (current.contains(value) ? "" : "earlier ") + Field.label(value.field)
        do {
          if value.form == .file {
            files.append((entry, part, try open.file(in: value)))
          } else {
            _ = try open.plaintext(of: value)
          }
        } catch {
          losses.append((entry, part))
        }
      }
    }
    // In the order in which they lie, so that files that share a block read it once.
    let places = files.map { place(of: $0.file) }
    let order = files.indices.sorted { places[$0] < places[$1] }
    let meter = Meter(vault.monitor, total: files.reduce(0) { $0 + $1.file.stream.size })
    let reader = vault.catalog.reader(fromDisk: true)
    var proven: [BlockName: Int] = [:]
    var suspects: Set<BlockName> = []
    for index in order {
      let (entry, part, file) = files[index]
      do {
        guard forged.isDisjoint(with: file.stream.blocks) else { throw Unauthentic() }
        try reader.read(file, meter: meter) { _ in }
        report.bytes += file.stream.size
        // Where there are copies, reading the stream does not show that each is sound.
        let isSingle = !file.stream.hasCopies
        for extent in file.stream.extents {
          proven[extent.block, default: 0] += isSingle ? extent.length : 0
        }
      } catch  where error is BlockDamage || error is Unauthentic {
        losses.append((entry, part))
        suspects.formUnion(file.stream.blocks)
      }
      for block in file.derived?.blocks ?? [] { proven[block, default: 0] += 0 }
      if file.derived != nil, try reader.derived(of: file) == nil,
        let note = try entry.record.note(on: file.stream.id)
      {
        spoiledNotes[entry.id, default: []].append(note)
      }
    }
    for name in suspects.union(proven.keys).sorted() {
      try vault.monitor.cancellation.check()
      let isProven = proven[name] == vault.heap.geometry.capacity
      let block = isProven ? nil : vault.catalog.blockKeys.recognize(name, as: [.data])
      try check(name, as: block, .data, "content of files", isRepairable: !suspects.contains(name))
    }
    report.losses = try losses.map {
      Verification.Loss(item: try snapshot.describe($0.entry), part: $0.part)
    }
    .sorted { ("\($0.item.path)", $0.part) < ("\($1.item.path)", $1.part) }
  }

  /// The blocks of items in locked folders can be checked without their keys. Only the folder is
  /// named, and nothing of them is counted.
  private func checkHidden(in snapshot: Snapshot) throws {
    var streams: [Identifier?: [StoredStream]] = [:]
    for (id, key) in snapshot.visibility.hidden {
      streams[key, default: []] += try snapshot.stored(id).flatMap(\.record.streams)
    }
    let reader = ExtentReader(vault.heap, keys: vault.catalog.blockKeys)
    let residents = Dictionary(grouping: streams.values.joined().flatMap(\.extents), by: \.block)
    for (name, extents) in residents.sorted(by: { $0.key < $1.key }) {
      try vault.monitor.cancellation.check()
      try check(
        name, as: vault.catalog.blockKeys.recognize(name, as: [.data]), .data, "content of files",
        isRepairable: (try? reader.bytes(of: extents)) != nil)
    }
    func isSound(_ extent: Extent) -> Bool {
      guard !forged.contains(extent.block) else { return false }
      return damaged[.data]?.contains(extent.block) != true
        || (try? reader.bytes(of: [extent])) != nil
    }
    for (key, id) in snapshot.visibility.homes
    where streams[key]?.allSatisfy({ $0.isCovered(by: isSound) }) == false {
      guard let folder = snapshot.tree.entries[id] else { continue }
      report.losses.append(
        Verification.Loss(
          item: try snapshot.describe(folder),
          part: "something in it; unlock it to see what"))
    }
  }

  private func place(of file: StoredFile) -> (Identifier, Int) {
    file.stream.extents.first.map { ($0.block.random, $0.offset) } ?? (.zero, 0)
  }

  private func check(_ name: BlockName, _ kind: BlockKind, _ holds: String, isRepairable: Bool)
    throws
  {
    try check(
      name, as: vault.catalog.blockKeys.recognize(name, as: [kind]), kind, holds,
      isRepairable: isRepairable)
  }

  /// Checks every page of `block`, or without one, that the file is there and has its size.
  private func check(
    _ name: BlockName, as block: Block?, _ kind: BlockKind, _ holds: String,
    isRepairable: @autoclosure () -> Bool
  ) throws {
    do {
      if let block { try blocks.check(block) } else { try vault.heap.checkSize(of: name) }
    } catch let damage as BlockDamage {
      guard damaged[kind, default: []].insert(name).inserted else { return }
      report.faults.append(
        Verification.Fault(
          file: vault.heap.pathInStore(of: name),
          description: "\(damage.cause.rawValue) (\(holds))", isRepairable: isRepairable()))
    }
  }
}

extension Slot {
  /// The keys at hand that can check and write it: those that opened the vault, or a recovery
  /// phrase's.
  func keys(atHandIn vault: Vault, _ snapshot: Snapshot) throws -> SlotKeys? {
    let all = purpose == .recovery ? try snapshot.recoveryKeys(at: vault.keyed) : [vault.opener]
    return all.first { keys in copies.allSatisfy { keys.recognize($0) != nil } }
  }
}
