import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Where the files of a Takeout go, in folders that may have had an earlier one. It changes nothing.
struct TakeoutPlan {
  typealias Node = SourceTree.Node

  /// What is to be stored, each with the path that it is to have.
  private(set) var files: [Node] = []
  /// The paths at which a file is a later form of what is there, and replaces it.
  private(set) var renewed: Set<ItemPath> = []
  /// The paths at which a file replaces nothing, since it may be another picture's.
  private(set) var guarded: Set<ItemPath> = []
  /// The pictures that have been here, and are left out.
  private(set) var gone: Set<PictureDigest> = []
  /// How many new pictures get another number.
  private(set) var renumbered = 0

  private let source: SourceTree
  private let vault: Vault
  private let tree: Tree
  private let reader: SidecarReader
  private let protection: Protection
  private var targets: [ItemPath: ItemPath?] = [:]

  /// - Parameter isByName: Whether to take the files as they are named, as for any that are no Takeout's.
  init(
    _ source: SourceTree, isByName: Bool, under protection: Protection, reader: SidecarReader,
    in vault: Vault
  ) throws {
    (self.source, self.vault, self.reader, self.protection) = (source, vault, reader, protection)
    tree = try vault.catalog.read { $0.tree }
    let byFolder = Dictionary(grouping: isByName ? [] : source.files, by: \.target.parent)
    let groups = Dictionary(grouping: byFolder.keys) {
      $0.names.isEmpty ? ItemPath?.none : $0.parent
    }
    for (parent, folders) in groups { try plan(folders, in: parent, byFolder) }
    let targets = self.targets
    files = source.files.compactMap { node in
      targets[node.target, default: node.target].map {
        Node(source: node.source, target: $0, status: node.status, packed: node.packed)
      }
    }
  }

  private mutating func plan(
    _ folders: [ItemPath], in parent: ItemPath?, _ nodes: [ItemPath: [Node]]
  ) throws {
    var all = Set(folders)
    if let parent {
      for entry in tree.children(of: tree.folders(at: parent))
      where entry.isFolder && tree.isLive(entry) {
        all.insert(parent.appending(entry.title))
      }
    }
    func isYear(_ path: ItemPath) -> Bool { TakeoutNames.isYearFolder(path.names.last ?? "") }
    let known = try KnownPictures(in: all, of: tree, in: vault)
    if let parent, folders.contains(where: isYear) {
      // Google's lists of the whole library.
      renewed.formUnion((nodes[parent] ?? []).filter(\.isJSON).map(\.target))
      renewed.insert(parent.parent.appending("archive_browser.html" as Name))
    }
    let isBesideYears = all.contains(where: isYear)
    for path in folders {
      try plan(nodes[path] ?? [], in: path, known: known, isBesideYears: isBesideYears)
    }
  }

  private mutating func plan(
    _ nodes: [Node], in path: ItemPath, known: KnownPictures, isBesideYears: Bool
  ) throws {
    let stored = Set(tree.children(of: tree.folders(at: path)).filter(tree.isLive).map(\.title))
    guard !stored.isEmpty || !known.seen.isEmpty else { return }
    let folder = PictureFolder(at: path, in: tree)
    let storedSidecars = try folder.json.compactMap { file in
      try reader.sidecar(file).map { Namesakes.Sidecar(file.name, $0) }
    }
    // Two archives may have one path. The second file then meets the first, as in any `put`.
    var names: Set<Name> = []
    let nodes = nodes.filter { names.insert($0.name).inserted }
    var (sidecars, albums) = ([Namesakes.Sidecar](), [ItemPath]())
    for node in nodes where node.isJSON {
      switch try json(node) {
      case .sidecar(let sidecar)?: sidecars.append(Namesakes.Sidecar(node.name, sidecar))
      case .album?: albums.append(node.target)
      case nil: break
      }
    }
    let isSign = (sidecars + storedSidecars).contains { TakeoutNames.isSidecar($0.name) }
    guard isSign || isBesideYears else { return }

    let incoming = try nodes.filter { TakeoutNames.isPicture($0.name) }.map {
      (
        name: $0.name,
        digest: try known.hasPicture(ofSize: $0.status.size) ? digest(of: $0) : nil
      )
    }
    var protection = self.protection
    protection.lock = folder.lock
    let pictures = try known.standings(of: incoming, in: path, under: protection)
    let digests: [Name: PictureDigest] = incoming.reduce(into: [:]) { $0[$1.name] = $1.digest }
    let found = try Namesakes(
      pictures: pictures, sidecars: sidecars, stored: stored, storedSidecars: storedSidecars
    ) { name, member in
      let place = path.appending(name)
      if let digest = digests[member], known.seen.has(digest, at: place) { return false }
      return known.seen.hasPicture(at: place)
    }.targets

    for name in pictures.map(\.name) + sidecars.map(\.name) {
      targets[path.appending(name)] = .some(found[name].map { path.appending($0) })
    }
    let sidecarPaths = sidecars.compactMap { found[$0.name] }.map { path.appending($0) }
    renewed.formUnion(albums + sidecarPaths)
    guarded.formUnion(Set(storedSidecars.map { path.appending($0.name) }).subtracting(sidecarPaths))
    for (picture, file) in zip(pictures, incoming) {
      if picture.standing == .gone, let digest = file.digest { gone.insert(digest) }
      let isSeen = file.digest.map { known.seen.has($0) } ?? false
      if picture.standing == .new, !isSeen, found[picture.name] != picture.name { renumbered += 1 }
    }
  }

  /// Nil if it cannot be read. Storing it will meet that fault again, and name it.
  private func digest(of node: Node) throws -> PictureDigest? {
    do {
      let file = try source.open(node)
      return try PictureDigest(size: node.status.size) { buffer, range in
        try vault.monitor.cancellation.check()
        return try file.read(into: &buffer, range)
      }
    } catch is SourceFault { return nil }
  }

  /// Nil unless it is Google's, and can be read.
  private func json(_ node: Node) throws -> TakeoutJSON? {
    try vault.monitor.cancellation.check()
    guard node.status.size <= TakeoutJSON.sizeLimit else { return nil }
    var bytes = [UInt8](repeating: 0, count: node.status.size)
    defer { bytes.wipe() }
    guard (try? source.open(node).read(into: &bytes, 0..<node.status.size)) == node.status.size
    else { return nil }
    return try? TakeoutJSON(bytes, named: node.name)
  }
}

extension Namesakes.Sidecar {
  fileprivate init(_ name: Name, _ sidecar: TakeoutJSON.Sidecar) {
    self.init(name: name, title: sidecar.title, taken: sidecar.facts.taken?.reading)
  }
}
