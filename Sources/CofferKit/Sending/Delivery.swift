import CofferCatalog
import CofferCrypto
import CofferLedger

/// Commits files that a phone has sent, as new items in its folder. One is left out if the vault has it
/// where the person would look for it. Its user holds the blocks lock.
///
/// Each file is written before its twin is looked for, and a commit follows either way, so that neither a
/// reply nor a full disk tells the phone which it was.
struct Delivery {
  let sender: Sender
  /// It has taken the files, and they can be read.
  let contentWriter: ContentWriter

  private var vault: Vault { sender.vault }

  /// Returns how many have become items. Once it has, each file's content is durably in the vault.
  @discardableResult
  func commit(_ files: [(title: Name, file: StoredFile)]) throws -> Int {
    let inbox = sender.inbox
    let added = try inbox.delivering.withLock { _ in
      let twins = try contentWriter.discardingOnError {
        let finder = try CopyFinder(forSizes: files.map(\.file.stream.size), in: vault) {
          try standIns(for: Set(files.map(\.title)), in: $0)
        }
        return try files.map { try finder.twin(of: $0.file) }
      }
      return try contentWriter.commit { try save(files, but: twins, in: &$0) }
    }
    inbox.addUnexamined(added)
    if added.count < files.count {
      vault.monitor.tell(
        "Some files from \(sender.phone.name) were in the vault already, and are not in '\(sender.phone.folder)' a second time."
      )
    }
    return added.count
  }

  /// The test of whether a copy may stand for a file. Out of the phone's sight it must have the file's name,
  /// or it would not be found, and must not be another phone's, whose owner may clear that folder.
  private func standIns(for titles: Set<Name>, in snapshot: Snapshot) throws
    -> (Entry, Holding) -> Bool
  {
    let isInSight = try sender.sight(in: snapshot)
    let ofPhones = Set(try snapshot.phones.flatMap { snapshot.folders(at: $0.folder) })
    return { entry, holding in
      isInSight(entry, holding)
        || titles.contains(entry.title) && !ofPhones.contains(snapshot.tree.parent(of: entry))
    }
  }

  private func save(
    _ files: [(title: Name, file: StoredFile)], but twins: [CopyFinder.Candidate?],
    in transaction: inout Transaction
  ) throws -> ([Identifier], used: [StoredFile]) {
    let phone = try vault.sendingPhone(in: transaction.snapshot)
    var receipts = try transaction.snapshot.shared.state(Receipts.self) ?? Receipts()
    receipts.keep(only: try transaction.snapshot.phoneIDs)
    _ = try transaction.makeFolder(of: phone)
    let folder = transaction.snapshot.spelling(of: phone.folder)
    var (added, used, unused) = ([Identifier](), [StoredFile](), [StoredFile]())
    for ((title, file), twin) in zip(files, twins) {
      if let twin, twin.holding.map(transaction.snapshot.has) ?? true {
        if let holding = twin.holding { try transaction.reaffirm(holding) }
        receipts.add(twin.stream, from: phone.id)
        unused.append(file)
        continue
      }
      let path = transaction.snapshot.freePath(like: folder.appending(title), isFile: true)
      guard let entry = try transaction.save(file, at: path, replacing: nil, keeping: Protection())
      else { throw Snapshot.taken(path, byFolder: false) }
      receipts.add(file.stream.id, from: phone.id)
      added.append(entry.id)
      used.append(file)
    }
    try transaction.note(leftOut: unused, beside: used, on: .shared)
    try transaction.setState(receipts)
    try transaction.renew()
    return (added, used)
  }
}
