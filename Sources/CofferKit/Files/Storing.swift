import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// One run of storing files. It commits as it goes, so that little is lost if it is cut short.
final class Storing {
  typealias Node = SourceTree.Node

  /// A commit is due after this many blocks, or files.
  private static let checkpoint = (blocks: 1024, files: 20_000)

  var outcome: Outcome
  var remedyIfDifferent = Remedy.replaceFile
  /// Which originals a move leaves for ``removeTheRest()``.
  var isRemovedLast: (Node) -> Bool = { _ in false }
  /// The items that seem to be pictures or films. They are examined once every file is safe.
  private(set) var media: [Identifier] = []
  private let vault: Vault
  private let tree: SourceTree
  private let isMoving: Bool
  private let protection: Protection
  private let contentWriter: ContentWriter
  private let reader: StreamReader
  /// Sealed and not yet committed, each with the item whose content it replaces.
  private var taken: [(node: Node, file: StoredFile, replaces: Identifier?, isMedia: Bool)] = []
  private var takenSize = 0
  /// Stored before this run. Their originals go with the next commit.
  private var identical: [(node: Node, file: StoredFile)] = []
  /// Those whose paths were taken between the look and the commit.
  private var overtaken: [Node] = []
  /// The originals that go last, each with the file that has its bytes.
  private var rest: [(node: Node, file: StoredFile)] = []
  private var hasMadeFolders = false

  init(_ tree: SourceTree, into vault: Vault, protection: Protection, isMoving: Bool) {
    self.protection = protection
    self.vault = vault
    self.tree = tree
    self.isMoving = isMoving
    outcome = tree.outcome
    contentWriter = ContentWriter(
      vault.catalog, total: tree.files.reduce(0) { $0 + $1.status.size } * (isMoving ? 2 : 1))
    reader = vault.catalog.reader(fromDisk: isMoving)
  }

  func store(_ nodes: [Node], replacing: (Node) -> Bool) throws {
    do {
      try attempt(nodes, replacing: replacing)
      // A second look finds each of these identical or different, like any other.
      try attempt(takeOvertaken()) { _ in false }
    } catch is Cancelled {
      if !taken.isEmpty { try commit(removing: false) }
      throw Cancelled()
    }
    for node in takeOvertaken() {
      outcome.fail(node.source, Snapshot.taken(node.target, byFolder: false))
    }
  }

  /// Counts a file as stored if `stored` has its bytes. Its original is left for ``removeTheRest()``.
  func skip(_ node: Node, ifCopyOf stored: StoredFile) throws -> Bool {
    do {
      guard try reader.isSoundCopy(stored, of: tree.open(node).read, meter: contentWriter.meter)
      else { return false }
    } catch is SourceFault {
      // Storing it will meet that fault again, and name it.
      return false
    }
    rest.append((node, stored))
    outcome.identical += 1
    return true
  }

  /// Ends a move that has left some originals for later.
  func removeTheRest() throws {
    (identical, rest, isRemovedLast) = (rest, [], { _ in false })
    if !identical.isEmpty { try commit(removing: true) }
    try removeFolders()
  }

  func removeFolders() throws {
    let stored = try vault.catalog.read { [folders = tree.folders] snapshot in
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

  private func attempt(_ nodes: [Node], replacing: (Node) -> Bool) throws {
    guard !nodes.isEmpty || !hasMadeFolders else { return }
    let places = try vault.catalog.read { snapshot in
      nodes.map { node in Result { try snapshot.file(at: node.target, keeping: protection).found } }
    }
    try contentWriter.requireRoom(
      for: zip(nodes, places).reduce(0) { size, file in
        if case .success(nil) = file.1 { size + file.0.status.size } else { size }
      })
    let isSmallAndNew = zip(nodes, places).map { node, place in
      guard case .success(nil) = place else { return false }
      return node.packed == nil && node.status.size < SmallFile.sizeLimit
    }
    let small = SmallFile.read(
      zip(nodes, isSmallAndNew).compactMap { $1 ? $0 : nil }, in: vault.files,
      cipher: vault.storage.keys.cipher)
    for (index, node) in nodes.enumerated() {
      do {
        if isSmallAndNew[index], let file = try small.next()?.get() {
          try take(file, from: node)
        } else {
          try take(node, over: SourceFault.blaming(places[index].get), replacing: replacing(node))
        }
      } catch let fault as SourceFault {
        outcome.fail(node.source, fault.error)
      } catch  where !(error is Cancelled) || taken.isEmpty {
        try contentWriter.discardingOnError { throw error }
      }
      if takenSize >= Self.checkpoint.blocks * vault.heap.geometry.blockSize
        || taken.count >= Self.checkpoint.files
      {
        try commit(removing: isMoving)
      }
    }
    try commit(removing: isMoving)
  }

  private func take(_ small: SmallFile, from node: Node) throws {
    let file = try contentWriter.take(
      small.content, under: small.key, date: small.date, for: protection.side)
    taken.append((node, file, nil, small.isMedia))
    takenSize += file.stream.size
  }

  private func take(_ node: Node, over existing: Entry?, replacing: Bool) throws {
    if let existing {
      let source = try tree.open(node)
      do {
        let stored = try vault.storage.open(existing).file(attachment: nil, at: node.target)
        let isSame = try reading("'\(node.target)'") {
          try stored.stream.size == source.status.size
            && reader.matches(stored, source.read, meter: contentWriter.meter)
        }
        guard isSame else { throw CofferError.differs(node.target, remedy: remedyIfDifferent) }
        outcome.identical += 1
        if source.isMedia { media.append(existing.id) }
        return identical.append((node, stored))
      } catch let error as CofferError {
        guard replacing else { throw SourceFault(error) }
      }
    }
    let source = try tree.open(node)
    let file = try contentWriter.take(source, for: protection.side)
    taken.append((node, file, existing?.id, source.isMedia))
    takenSize += file.stream.size
  }

  private func commit(removing: Bool) throws {
    var saved: [(node: Node, file: StoredFile)] = []
    let before = (outcome, media, overtaken)
    try contentWriter.commit { transaction in
      (saved, (outcome, media, overtaken)) = ([], before)
      for folder in tree.folders
      where !hasMadeFolders && transaction.snapshot.folders(at: folder.target, .exact).isEmpty {
        do {
          try transaction.snapshot.requireFree(folder.target, .exact)
          try transaction.makeFolders(folder.target, .exact, date: folder.status.modified)
        } catch { outcome.fail(folder.source, error) }
      }
      let fresh = transaction.records(for: taken.compactMap { $0.replaces == nil ? $0.file : nil })
      for (node, file, replaces, isMedia) in taken {
        let entry =
          if replaces == nil, let record = try fresh.next()?.get() {
            try transaction.add(record, at: node.target, keeping: protection)
          } else {
            try transaction.save(file, at: node.target, replacing: replaces, keeping: protection)
          }
        if let entry {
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
    guard removing else { return }
    for (node, file) in safe {
      if isRemovedLast(node) {
        rest.append((node, file))
      } else {
        try removeOriginal(node, storedAs: file)
      }
    }
  }

  /// Deletes an original once its copy, read back from the disk, has proved to be the same.
  private func removeOriginal(_ node: Node, storedAs file: StoredFile) throws {
    do {
      // The same file may have been named twice.
      guard try vault.files.exists(node.source) else { return }
      let source = try SourceFile(node.source, in: vault.files)
      let isSame = try reading("'\(node.target)'") {
        try reader.matches(file, source.read, meter: contentWriter.meter)
      }
      guard isSame, try vault.files.status(of: node.source, followingLinks: false) == source.status
      else {
        throw CofferError(
          .conflict, "\(node.source) has changed since it was stored.", remedy: .putAgain)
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
      throw SourceFault(CofferError(error))
    }
  }
}
