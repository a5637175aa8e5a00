import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// One run of storing files. It commits as it goes, so that little is lost if it is cut short.
final class Put {
  private typealias Node = SourceTree.Node

  /// A commit is due after this many blocks, or files.
  private static let checkpoint = (blocks: 1024, files: 20_000)

  private(set) var outcome: Outcome
  private let vault: Vault
  private let tree: SourceTree
  private let isMoving: Bool
  private let shelter: Shelter
  private let intake: Intake
  private let reader: StreamReader
  /// Sealed and not yet committed, each with the item whose content it replaces.
  private var taken: [(node: Node, file: StoredFile, replaces: Identifier?, isMedia: Bool)] = []
  private var takenSize = 0
  /// Stored before this run. Their originals go with the next commit.
  private var identical: [(node: Node, file: StoredFile)] = []
  /// Those whose paths were taken between the look and the commit.
  private var overtaken: [Node] = []
  private var hasMadeFolders = false
  /// The items that seem to be pictures or films. They are examined once every file is safe.
  private var media: [Identifier] = []

  init(_ tree: SourceTree, into vault: Vault, shelter: Shelter, isMoving: Bool) {
    self.shelter = shelter
    self.vault = vault
    self.tree = tree
    self.isMoving = isMoving
    outcome = tree.outcome
    intake = Intake(vault, total: tree.files.reduce(0) { $0 + $1.status.size } * (isMoving ? 2 : 1))
    reader = vault.reader(fromDisk: isMoving)
  }

  func run(replacing: Bool) throws {
    do {
      try store(tree.files, replacing: replacing)
      // A second look finds each of these identical or different, like any other.
      try store(takeOvertaken(), replacing: false)
      for node in takeOvertaken() {
        outcome.fail(node.source, Snapshot.taken(node.target, byFolder: false))
      }
    } catch is Cancelled {
      if !taken.isEmpty { try commit(removing: false) }
      throw Cancelled()
    }
    if isMoving { try removeFolders() }
    try vault.examineStored(media)
  }

  private func removeFolders() throws {
    let stored = try vault.read { [folders = tree.folders] snapshot in
      folders.filter { !snapshot.folders(at: $0.target, .exact).isEmpty }
    }
    for folder in stored.reversed() where !folder.source.name.isDotOrDotDot {
      do { try vault.files.removeEmptyFolder(folder.source) } catch {
        outcome.fail(folder.source, error)
      }
    }
  }

  private func takeOvertaken() -> [Node] {
    defer { overtaken = [] }
    return overtaken
  }

  private func store(_ nodes: [Node], replacing: Bool) throws {
    guard !nodes.isEmpty || !hasMadeFolders else { return }
    let places = try vault.read { snapshot in
      nodes.map { node in Result { try snapshot.file(at: node.target, keeping: shelter).found } }
    }
    for (node, place) in zip(nodes, places) {
      do {
        try take(node, over: SourceFault.blaming(place.get), replacing: replacing)
      } catch let fault as SourceFault {
        outcome.fail(node.source, fault.error)
      } catch  where !(error is Cancelled) || taken.isEmpty {
        try intake.discardingOnError { throw error }
      }
      if takenSize >= Self.checkpoint.blocks * vault.heap.geometry.blockSize
        || taken.count >= Self.checkpoint.files
      {
        try commit(removing: isMoving)
      }
    }
    try commit(removing: isMoving)
  }

  private func take(_ node: Node, over existing: Entry?, replacing: Bool) throws {
    if let existing {
      let source = try SourceFile(node.source, in: vault.files)
      do {
        let stored = try vault.storage.open(existing).file(attachment: nil, at: node.target)
        let isSame = try reading("'\(node.target)'") {
          try stored.stream.size == source.status.size
            && reader.matches(stored, source.read, meter: intake.meter)
        }
        guard isSame else { throw CofferError.differs(node.target) }
        outcome.identical += 1
        if source.isMedia { media.append(existing.id) }
        return identical.append((node, stored))
      } catch let error as CofferError {
        guard replacing else { throw SourceFault(error.kind, error.description) }
      }
    }
    let source = try SourceFile(node.source, in: vault.files)
    let file = try intake.take(source, for: shelter.side)
    taken.append((node, file, existing?.id, source.isMedia))
    takenSize += file.stream.size
  }

  private func commit(removing: Bool) throws {
    var saved: [(node: Node, file: StoredFile)] = []
    let before = (outcome, media, overtaken)
    try intake.commit { transaction in
      (saved, (outcome, media, overtaken)) = ([], before)
      for folder in tree.folders
      where !hasMadeFolders && transaction.snapshot.folders(at: folder.target, .exact).isEmpty {
        do {
          try transaction.snapshot.requireFree(folder.target, .exact)
          try transaction.makeFolders(folder.target, .exact, date: folder.status.modified)
        } catch { outcome.fail(folder.source, error) }
      }
      for (node, file, replaces, isMedia) in taken {
        if let entry = try transaction.save(
          file, at: node.target, replacing: replaces, keeping: shelter)
        {
          saved.append((node, file))
          if isMedia { media.append(entry.id) }
        } else {
          overtaken.append(node)
        }
      }
      // What was found identical may have come from a commit that a crash left short of the disk.
      if removing && !identical.isEmpty { try transaction.renew() }
      return ((), saved.map(\.file))
    }
    outcome.done += saved.count
    outcome.bytes += saved.reduce(0) { $0 + $1.file.stream.size }
    let safe = saved + identical
    (taken, takenSize, identical, hasMadeFolders) = ([], 0, [], true)
    if removing { for (node, file) in safe { try removeOriginal(node, storedAs: file) } }
  }

  /// Deletes an original once its copy, read back from the disk, has proved to be the same.
  private func removeOriginal(_ node: Node, storedAs file: StoredFile) throws {
    do {
      // The same file may have been named twice.
      guard try vault.files.exists(node.source) else { return }
      let source = try SourceFile(node.source, in: vault.files)
      let isSame = try reading("'\(node.target)'") {
        try reader.matches(file, source.read, meter: intake.meter)
      }
      guard isSame, try vault.files.status(of: node.source, followingLinks: false) == source.status
      else {
        throw CofferError(
          .conflict, "\(node.source) has changed since it was stored. Put it again with --force.")
      }
      try vault.files.remove(node.source)
      outcome.removed += 1
    } catch  where !(error is Cancelled) {
      outcome.fail(node.source, CofferError(error).adding("The original was kept."))
    }
  }
}

extension SourceFault {
  /// Runs `body`, any of whose errors concerns one file alone.
  fileprivate static func blaming<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      throw SourceFault(CofferError(error).kind, CofferError(error).description)
    }
  }
}

extension CofferError {
  static func differs(_ path: ItemPath) -> CofferError {
    CofferError(
      .conflict,
      "'\(path)' is already there with other content. Store it elsewhere with --to, or replace it with --force."
    )
  }
}

extension Snapshot {
  /// The file at a path, if there is one, and its folder. Throws if something else is in the way.
  func file(at path: ItemPath, keeping: Shelter) throws -> (folder: Identifier?, found: Entry?) {
    let (folder, found) = try place(path, .exact)
    guard let entry = found.first else { return (folder, nil) }
    guard !entry.isFolder else { throw Self.taken(path, byFolder: true) }
    guard found.count == 1 else { throw ambiguity(path, found) }
    guard entry.type == .file else {
      throw CofferError(
        .conflict, "'\(path)' is an item that is not a file. Store the file elsewhere with --to.")
    }
    // Skipping it, or adding to its history, would leave it less or more exposed than was asked.
    let present = tree.shelter(of: entry.id).keeping
    guard present == keeping.keeping else {
      throw CofferError(
        .conflict,
        "'\(path)' is already there, and \(present.phrase). Ask for the same, or change that with 'coffer edit'."
      )
    }
    return (folder, entry)
  }
}

extension Transaction {
  /// Saves `file` as a new item, or as the content of the one with the id `replacing`. Returns nil
  /// if something else has come to be at that path.
  mutating func save(
    _ file: StoredFile, at path: ItemPath, replacing: Identifier?, keeping: Shelter
  )
    throws -> Entry?
  {
    guard let (folder, existing) = try? snapshot.file(at: path, keeping: keeping),
      existing == nil || existing?.id == replacing
    else { return nil }
    var open = try existing.map(snapshot.open) ?? startRecord(.file, at: path, .exact, in: folder)
    try open.set(Field.content, file: file)
    return try save(open.finish(at: now), keeping: keeping)
  }
}
