import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// The order of a `put` or an import: it stores the files, examines the pictures and applies their
/// sidecars. Of a Takeout it leaves out the albums' copies, and what has been here and gone.
final class FileIntake {
  private typealias Node = SourceTree.Node

  private let vault: Vault
  private let tree: SourceTree
  private let isMoving: Bool
  private let protection: Protection
  private let storing: Storing

  var outcome: Outcome { storing.outcome }

  init(_ tree: SourceTree, into vault: Vault, protection: Protection, isMoving: Bool) {
    (self.tree, self.vault, self.protection, self.isMoving) = (tree, vault, protection, isMoving)
    storing = Storing(tree, into: vault, protection: protection, isMoving: isMoving)
  }

  func put(replacing: Bool) throws {
    let hasSigns = tree.files.contains {
      TakeoutNames.isSign($0.target.names) || FileName.hasEnding($0.name, "xmp")
    }
    if try hasSigns || meetsStoredSidecars() {
      // Pictures that are named one by one are the person's own choice.
      let isByName = tree.folders.isEmpty && !tree.files.contains(where: \.isJSON)
      return try takeIn(.takeout(since: vault.now), isByName: isByName) { _ in replacing }
    }
    try storing.store(tree.files) { _ in replacing }
    if isMoving { try storing.removeFolders() }
    try Thumbnailer(vault: vault).examineStored(storing.media)
    guard !storing.media.isEmpty || tree.files.contains(where: \.isJSON) else { return }
    let paths = Set(tree.files.map(\.target.parent))
    let folders = try vault.catalog.read { snapshot in
      paths.filter { snapshot.tree.hasSidecars(in: snapshot.tree.folders(at: $0)) }
    }
    if !folders.isEmpty { try SidecarRound(.catchingUp, in: vault).run(in: folders) }
  }

  /// Each Takeout has new sidecars and a new index for the same pictures. The old stay in the history.
  ///
  /// - Parameter isWhole: False if more of it is on its way.
  func importTakeout(isWhole: Bool) throws {
    storing.remedyIfDifferent = .storeElsewhere
    try takeIn(isWhole ? .takeout(since: vault.now) : .partOfTakeout, isByName: false) {
      $0.isJSON || $0.name == "archive_browser.html"
    }
  }

  /// A move that was cut short may have left nothing of a Takeout but some pictures, or its folders.
  private func meetsStoredSidecars() throws -> Bool {
    let pictures = tree.files.filter { TakeoutNames.isPicture($0.name) }
    let folders = Set(pictures.map(\.target.parent) + (isMoving ? tree.folders.map(\.target) : []))
    return try vault.catalog.read { snapshot in
      folders.contains { folder in
        snapshot.tree.children(of: snapshot.tree.folders(at: folder))
          .contains { TakeoutNames.isSidecar($0.title) }
      }
    }
  }

  private func takeIn(_ occasion: SidecarRound.Occasion, isByName: Bool, replacing: (Node) -> Bool)
    throws
  {
    let round = SidecarRound(occasion, in: vault)
    let plan = try TakeoutPlan(
      tree, isByName: isByName, under: protection, reader: SidecarReader(vault), in: vault)
    func replaces(_ node: Node) -> Bool {
      !plan.guarded.contains(node.target) && (plan.renewed.contains(node.target) || replacing(node))
    }
    // Only the sidecars show which folders are albums, so they and the years' pictures go first.
    func mayBeCopy(_ node: Node) -> Bool {
      TakeoutNames.isPicture(node.name)
        && !TakeoutNames.isYearFolder(node.target.parent.names.last ?? "")
    }
    // A run that takes this one up needs the sidecars to number the other files alike.
    storing.isRemovedLast = { $0.isJSON }
    try storing.store(plan.files.filter { !mayBeCopy($0) }, replacing: replaces)
    try storeOnce(plan.files.filter(mayBeCopy), replacing: replaces, in: round)
    try finish(round)
    tell(of: plan)
    // Until the albums are saved, nothing but the copies says which pictures are in them.
    if isMoving { try storing.removeTheRest() }
  }

  /// Stores pictures, but for those in a Takeout's albums that it has in another folder.
  private func storeOnce(_ nodes: [Node], replacing: (Node) -> Bool, in round: SidecarRound) throws
  {
    guard !nodes.isEmpty else { return }
    let byFolder = Dictionary(grouping: nodes, by: \.target.parent)
    let groups = try round.groups(around: Set(byFolder.keys))
    let albums = Set(groups.joined().filter { $0.album != nil }.map(\.files.path))
    try storing.store(nodes.filter { !albums.contains($0.target.parent) }, replacing: replacing)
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
          guard !there.contains(node.name) else { return true }
          let original = try originals.candidates(
            for: node.target, size: node.status.size, protection: protection
          ).first { try storing.skip(node, ifCopyOf: vault.content(of: $0)) }
          if let original { round.skip(copyAt: node.target, of: original) }
          return original == nil
        }
        guard !new.isEmpty else { continue }
        try storing.store(new, replacing: replacing)
        try addOriginals(in: folder)
      }
    }
  }

  /// What an earlier move has stored is no longer among the files, but its folders are still there.
  private func finish(_ round: SidecarRound) throws {
    let emptied = isMoving ? tree.folders.map(\.target) : []
    let earlier = try vault.catalog.read { snapshot in
      emptied.flatMap { PictureFolder(at: $0, in: snapshot.tree).pictures.map(\.entry.id) }
    }
    try Thumbnailer(vault: vault).examineStored((storing.media + earlier).withoutRepeats)
    try round.run(in: Set(tree.files.map(\.target.parent) + emptied))
    for notice in round.notices { vault.monitor.tell(notice) }
    if round.report != SidecarReport() { storing.outcome.sidecars = round.report }
    let stored = Set(storing.media)
    for file in round.erased where stored.contains(file.entry.id) && outcome.done > 0 {
      storing.outcome.done -= 1
      storing.outcome.identical += 1
      storing.outcome.bytes -= try file.size ?? 0
    }
  }

  private func tell(of plan: TakeoutPlan) {
    if plan.renumbered > 0 {
      let text =
        plan.renumbered == 1
        ? "1 new picture has another number, since its name was taken."
        : "\(plan.renumbered) new pictures have other numbers, since their names were taken."
      vault.monitor.tell(Message(text))
    }
    guard !plan.gone.isEmpty else { return }
    let (subject, them) =
      plan.gone.count == 1 ? ("1 picture was", "it") : ("\(plan.gone.count) pictures were", "them")
    let kept = isMoving ? " No original of \(them) was deleted." : ""
    vault.monitor.tell(
      Message(
        "\(subject) left out, since you have moved, locked or deleted \(them) after an earlier import.\(kept) To get \(them) again, import the Takeout into another folder (--to)."
      ))
  }
}
