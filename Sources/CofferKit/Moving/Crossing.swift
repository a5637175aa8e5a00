import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// One run of copying what leaves a vault into another. It commits as it goes. Its user holds the
/// blocks lock.
///
/// A copy's id is a hash of the original's and of both vaults' ids. So a second run finds what the
/// first has copied, though neither vault notes anything of the other.
final class Crossing {
  private typealias Member = Departure.Member

  /// A member whose files have been sealed for the other vault.
  private struct Taken {
    let member: Member
    let protection: Protection
    var files: [Identifier: StoredFile] = [:]
  }

  /// A commit is due after this many items, or a round's worth of bytes.
  private static let checkpoint = 2000

  private(set) var outcome = Outcome()
  private let departure: Departure
  private let (source, target): (Vault, Vault)
  private let reader: StreamReader
  /// The id of each member's copy, by its own.
  private var ids: [Identifier: Identifier] = [:]

  init(_ departure: Departure, from source: Vault, to target: Vault) {
    (self.departure, self.source, self.target) = (departure, source, target)
    reader = source.catalog.reader()
  }

  /// Once it returns, every member has a copy that is on the disk and has been read back.
  func run() throws {
    let members = departure.members.filter(\.isCopied)
    let missing = try findCopies(of: members)
    let total = try missing.reduce(0) { try $0 + size(of: transcript(of: $1).files()) }
    let writer = ContentWriter(target.catalog, total: total)
    try writer.requireRoom(for: total)
    var (taken, takenSize) = ([Taken](), 0)
    for member in missing {
      taken.append(try writer.discardingOnError { try take(member, with: writer) })
      takenSize += size(of: taken[taken.count - 1].files.values)
      guard taken.count >= Self.checkpoint || takenSize >= target.catalog.roundSize else {
        continue
      }
      try commit(taken, with: writer, isLast: false)
      (taken, takenSize) = ([], 0)
    }
    try commit(taken, with: writer, isLast: true)
    try readBack(missing, meter: Meter(target.monitor, total: total))
    outcome.done = members.count { $0.isLive }
    outcome.bytes = total
  }

  /// Gives each member the id of its copy. Returns those whose copies are still to be made.
  private func findCopies(of members: [Member]) throws -> [Member] {
    let snapshot = try target.catalog.read { $0 }
    try snapshot.requireComplete(to: "move anything into the other vault")
    let (copies, meter) = (target.catalog.reader(fromDisk: true), Meter(target.monitor, total: nil))
    return try members.filter { member in
      try target.monitor.cancellation.check()
      try requirePlace(for: member.path.parent, in: snapshot)
      // An id is passed over if its item has since been changed here, or removed there.
      var attempt = 0
      while true {
        let id = counterpart(of: member.entry.id, attempt)
        ids[member.entry.id] = id
        guard snapshot.knows(id) else { return true }
        if try holds(member, in: snapshot, copies, meter) { return false }
        attempt += 1
      }
    }
  }

  private func take(_ member: Member, with writer: ContentWriter) throws -> Taken {
    try target.monitor.cancellation.check()
    var taken = Taken(member: member, protection: try member.keeping.protection(in: target))
    let side = taken.protection.side
    try reading("'\(member.path)'") {
      for file in try transcript(of: member).files() {
        var copy = try writer.take(date: file.date, for: side, from: reader.content(of: file))
        // A damaged thumbnail is left behind with the facts, so that both are made again.
        if let derived = try reader.derived(of: file) {
          copy.findings = file.findings
          try writer.take(derived: derived, of: &copy, for: side)
        } else if file.derived == nil {
          copy.findings = file.findings
        }
        taken.files[file.stream.id] = copy
      }
    }
    return taken
  }

  private func commit(_ taken: [Taken], with writer: ContentWriter, isLast: Bool) throws {
    outcome.renamed += try writer.commit { transaction in
      for folder in departure.members where !folder.isCopied {
        try requirePlace(for: folder.path, in: transaction.snapshot)
        let date = try folder.record[Field.date].map { try Timestamp(decoding: $0.data).instant }
        try transaction.makeFolders(folder.path, date: date)
      }
      var renamed = 0
      for each in taken where try save(each, in: &transaction) != each.member.path { renamed += 1 }
      // A copy that was found may have come from a commit that a crash left short of the disk.
      for side in transaction.snapshot.ledgers.map(\.side) where isLast {
        try transaction.renew(side)
      }
      return (renamed, taken.flatMap(\.files.values))
    }
  }

  /// Returns the path that it gets.
  private func save(_ taken: Taken, in transaction: inout Transaction) throws -> ItemPath {
    let member = taken.member
    guard let id = ids[member.entry.id], !transaction.snapshot.knows(id) else {
      throw CofferError(.conflict, "'\(member.path)' is being moved by another program too.")
    }
    let path =
      member.isLive
      ? transaction.snapshot.freePath(like: member.path, isFile: member.record.type == .file)
      : member.path
    let parent = try ids[member.parent] ?? transaction.makeFolders(path.parent)
    var copy = try transcript(of: member).copy(
      as: id, titled: path.names.last ?? "", in: parent, files: taken.files,
      for: transaction.snapshot)
    if case .trashed(let deletion, let time) = member.record.presence {
      copy.trash(as: counterpart(of: deletion, 0), at: time)
    }
    try transaction.save(copy, keeping: taken.protection)
    return path
  }

  private func readBack(_ members: [Member], meter: Meter) throws {
    target.catalog.forget()
    let snapshot = try target.catalog.read { $0 }
    let copies = target.catalog.reader(fromDisk: true)
    for member in members where try !holds(member, in: snapshot, copies, meter) {
      throw CofferError(
        .damaged, "The copy of '\(member.path)' reads back wrong.", remedy: .copyToOtherDisk)
    }
  }

  /// Whether the other vault has all of a member, as well protected as it is here.
  private func holds(
    _ member: Member, in snapshot: Snapshot, _ copies: StreamReader, _ meter: Meter
  ) throws -> Bool {
    let tree = snapshot.tree
    guard let entry = ids[member.entry.id].flatMap({ tree.entries[$0] }), entry.isPlaced,
      tree.isLive(entry) || !member.isLive, tree.protection(of: entry.id).keeping == member.keeping,
      tree.protection(of: entry.id).lock != nil || !member.isInLockedFolder
    else { return false }
    do {
      return try reading("'\(member.path)'") {
        try transcript(of: member).isHeld(by: Transcript(entry.record, keyring: snapshot.keyring)) {
          try copies.matches($1, reader.content(of: $0), meter: meter)
        }
      }
    } catch let error as CofferError where error.kind == .damaged { return false }
  }

  private func requirePlace(for folder: ItemPath, in snapshot: Snapshot) throws {
    do { try snapshot.requireOpen(folder) } catch {
      throw CofferError(
        .conflict, "In the other vault, '\(folder)' is locked. Rename the folder in one of the two."
      )
    }
  }

  private func counterpart(of id: Identifier, _ attempt: Int) -> Identifier {
    let parts = [source.storage.keyring.vault, target.storage.keyring.vault, id]
    return Identifier(derivedAs: "moved-v1", from: parts.flatMap(\.encoded) + "\(attempt)".utf8)
  }

  private func transcript(of member: Member) -> Transcript {
    Transcript(member.record, keyring: source.storage.keyring)
  }

  private func size(of files: some Sequence<StoredFile>) -> Int {
    files.reduce(0) { $0 + $1.stream.size }
  }
}

extension Snapshot {
  /// Whether either ledger has a record of that id, be it purged or out of sight.
  fileprivate func knows(_ id: Identifier) -> Bool {
    ledgers.contains { $0.ledger.entries[id] != nil }
  }
}
