import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// One run of storing files. It commits as it goes, so that little is lost if it is cut short.
final class Storing {
  private typealias Node = SourceTree.Node

  /// A commit is due after this many blocks, or files.
  private static let checkpoint = (blocks: 1024, files: 20_000)

  private(set) var outcome: Outcome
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
  /// The copies in a Takeout's albums that were left out, each with the file that has its bytes.
  private var copies: [(node: Node, file: StoredFile)] = []
  private var remedyIfDifferent = Remedy.replaceFile
  private var hasMadeFolders = false
  /// The items that seem to be pictures or films. They are examined once every file is safe.
  private var media: [Identifier] = []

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

  func run(replacing: Bool) throws {
    let hasSidecars = tree.files.contains {
      TakeoutNames.isSign($0.target.names) || FileName.hasEnding($0.name, "xmp")
    }
    let isTakeout = try hasSidecars || meetsStoredSidecars()
    try run(isTakeout ? .takeout(since: vault.now) : .catchingUp) { _ in replacing }
  }

  /// A move that was cut short may have left nothing of a Takeout but its albums' pictures.
  private func meetsStoredSidecars() throws -> Bool {
    let folders = Set(tree.files.filter { TakeoutNames.isPicture($0.name) }.map(\.target.parent))
    return try vault.catalog.read { snapshot in
      folders.contains { folder in
        snapshot.tree.children(of: snapshot.tree.folders(at: folder))
          .contains { TakeoutNames.isSidecar($0.title) }
      }
    }
  }

  /// Each Takeout has new sidecars and a new index for the same pictures. The old stay in the history.
  ///
  /// - Parameter isWhole: False if more of it is on its way.
  func importTakeout(isWhole: Bool) throws {
    remedyIfDifferent = .storeElsewhere
    try run(isWhole ? .takeout(since: vault.now) : .partOfTakeout) {
      $0.isJSON || $0.name == "archive_browser.html"
    }
  }

  private func run(_ occasion: SidecarRound.Occasion, replacing: (Node) -> Bool) throws {
    let round = SidecarRound(occasion, in: vault)
    // Only the sidecars show which folders are albums, so they and the years' pictures go first.
    func mayBeCopy(_ node: Node) -> Bool {
      occasion != .catchingUp && TakeoutNames.isPicture(node.name)
        && !TakeoutNames.isYearFolder(node.target.parent.names.last ?? "")
    }
    do {
      try storeAll(tree.files.filter { !mayBeCopy($0) }, replacing: replacing)
      try storeOnce(tree.files.filter(mayBeCopy), replacing: replacing, in: round)
    } catch is Cancelled {
      if !taken.isEmpty { try commit(removing: false) }
      throw Cancelled()
    }
    if isMoving && copies.isEmpty { try removeFolders() }
    try Thumbnailer(vault: vault).examineStored(media)
    try applySidecars(round, isReported: occasion != .catchingUp)
    guard isMoving, !copies.isEmpty else { return }
    // Until the albums are saved, nothing but these files says which pictures are in them.
    identical = copies
    try commit(removing: true)
    try removeFolders()
  }

  private func storeAll(_ nodes: [Node], replacing: (Node) -> Bool) throws {
    try store(nodes, replacing: replacing)
    // A second look finds each of these identical or different, like any other.
    try store(takeOvertaken()) { _ in false }
    for node in takeOvertaken() {
      outcome.fail(node.source, Snapshot.taken(node.target, byFolder: false))
    }
  }

  /// Stores pictures, but for those in a Takeout's albums that it has in another folder.
  private func storeOnce(_ nodes: [Node], replacing: (Node) -> Bool, in round: SidecarRound) throws
  {
    guard !nodes.isEmpty else { return }
    let byFolder = Dictionary(grouping: nodes, by: \.target.parent)
    let groups = try round.groups(around: Set(byFolder.keys))
    let albums = Set(groups.joined().filter { $0.album != nil }.map(\.files.path))
    try storeAll(nodes.filter { !albums.contains($0.target.parent) }, replacing: replacing)
    for group in groups where group.contains(where: { albums.contains($0.files.path) }) {
      var originals = Originals()
      func addOriginals(in folder: TakeoutFolder) throws {
        var present = folder
        present.files = try vault.catalog.read { PictureFolder(at: folder.files.path, in: $0.tree) }
        try originals.add(present, reader: round.reader)
      }
      for folder in group { try addOriginals(in: folder) }
      for folder in group where folder.album != nil {
        let there = Set(folder.files.pictures.map(\.name))
        var protection = self.protection
        protection.lock = folder.files.lock
        let new = try (byFolder[folder.files.path] ?? []).filter { node in
          let candidates = originals.candidates(
            for: node.target, size: node.status.size, protection: protection)
          return try there.contains(node.name) || !skip(node, asCopyOf: candidates, in: round)
        }
        guard !new.isEmpty else { continue }
        try storeAll(new, replacing: replacing)
        try addOriginals(in: folder)
      }
    }
  }

  private func skip(_ node: Node, asCopyOf candidates: [PictureFolder.File], in round: SidecarRound)
    throws -> Bool
  {
    for original in candidates {
      let stored = try vault.content(of: original)
      do {
        guard try reader.isSoundCopy(stored, of: tree.open(node).read, meter: contentWriter.meter)
        else { continue }
      } catch is SourceFault {
        // Storing it will meet that fault again, and name it.
        return false
      }
      round.skip(copyAt: node.target, of: original)
      copies.append((node, stored))
      outcome.identical += 1
      return true
    }
    return false
  }

  private func applySidecars(_ round: SidecarRound, isReported: Bool) throws {
    guard isReported || !media.isEmpty || tree.files.contains(where: \.isJSON) else { return }
    let paths = Set(tree.files.map(\.target.parent))
    let folders = try vault.catalog.read { snapshot in
      paths.filter { isReported || snapshot.tree.hasSidecars(in: snapshot.tree.folders(at: $0)) }
    }
    guard !folders.isEmpty else { return }
    try round.run(in: folders)
    guard isReported else { return }
    for notice in round.notices { vault.monitor.tell(notice) }
    if round.report != SidecarReport() { outcome.sidecars = round.report }
    let stored = Set(media)
    for file in round.erased where stored.contains(file.entry.id) && outcome.done > 0 {
      (outcome.done, outcome.identical) = (outcome.done - 1, outcome.identical + 1)
      outcome.bytes -= try file.size ?? 0
    }
  }

  private func removeFolders() throws {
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

  private func store(_ nodes: [Node], replacing: (Node) -> Bool) throws {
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
    if removing { for (node, file) in safe { try removeOriginal(node, storedAs: file) } }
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

extension SourceTree.Node {
  fileprivate var name: Name { target.names.last ?? "" }
  fileprivate var isJSON: Bool { FileName.hasEnding(name, "json") }
}

extension SourceFault {
  /// Runs `body`, any of whose errors concerns one file alone.
  fileprivate static func blaming<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      throw SourceFault(CofferError(error))
    }
  }
}
