import CofferCodecs
import CofferExchange
import CofferSystem

/// The files and folders under the paths given to `put`, each with its path in the vault.
struct SourceTree {
  struct Node: Sendable {
    let source: FilePath
    let target: ItemPath
    let status: FileStatus
    /// For a file in a ZIP archive, its place among all such.
    var packed: Int?

    var name: Name { target.names.last ?? "" }
    var isJSON: Bool { FileName.hasEnding(name, "json") }
  }

  private(set) var files: [Node] = []
  /// Each before those inside it.
  private(set) var folders: [Node] = []
  private(set) var outcome = Outcome()

  private let disk: any FileLayer
  /// The store and this device's keys. Moving either into the vault would lose the vault.
  private let own: Set<FileStatus.Identity>
  private var packed: [(entry: ZipArchive.PackedFile, archive: ZipArchive)] = []
  private var listed: [FilePath: EarlyListing.Listing]

  init(
    _ sources: [(FilePath, title: Name?)], in folder: ItemPath, isMoving: Bool,
    listed early: EarlyListing?, for vault: Vault
  ) throws {
    listed = early?.take() ?? [:]
    let disk = vault.files
    self.disk = disk
    own = Set(
      try [vault.store.folder, vault.store.environment.stateFolder].compactMap {
        try disk.status(of: $0, followingLinks: true)?.identity
      })
    var named: [ItemPath: Set<FilePath>] = [:]
    for (source, title) in sources {
      var waiting: [Node] = []
      do { waiting = [try top(source, titled: title, in: folder, isMoving: isMoving)] } catch {
        outcome.fail(source, error)
      }
      waiting.removeAll { !named[$0.target, default: []].insert($0.source).inserted }
      while let node = waiting.popLast() {
        try vault.monitor.cancellation.check()
        do { waiting += try visit(node).reversed() } catch { outcome.fail(node.source, error) }
      }
    }
  }

  /// Adds the files in an archive, as if it were unpacked in `folder`.
  mutating func add(_ archive: ZipArchive, named name: FilePath, in folder: ItemPath) {
    for entry in archive.entries {
      let status = FileStatus(
        kind: .file, size: entry.size, modified: entry.modified,
        identity: FileStatus.Identity(device: 0, inode: UInt64(packed.count)))
      let node = Node(
        source: name.appending(entry.path), target: ItemPath(names: folder.names + entry.names),
        status: status, packed: packed.count)
      do { try node.target.validate() } catch {
        outcome.fail(node.source, CofferError(error).introduced(by: "\(node.source):"))
        continue
      }
      files.append(node)
      packed.append((entry, archive))
    }
  }

  func open(_ node: Node) throws -> SourceFile {
    guard let (entry, archive) = node.packed.map({ packed[$0] }) else {
      return try SourceFile(node.source, in: disk)
    }
    return try SourceFile(node.source, reading: PackedSource(node, entry, in: archive))
  }

  /// A link that is named outright is followed, unless that would delete the link and leave the
  /// file.
  private func top(_ source: FilePath, titled title: Name?, in folder: ItemPath, isMoving: Bool)
    throws -> Node
  {
    let real = try SourceFault.watching { try disk.resolve(source) }
    let bare =
      source.name.isEmpty || source.name.isDotOrDotDot ? real : source.parent.appending(source.name)
    if isMoving, try disk.status(of: bare, followingLinks: false)?.kind == .link {
      throw CofferError(
        .invalid, "\(source) is a symbolic link. To move what it leads to, name \(real).")
    }
    for holder in sequence(first: real, next: { $0 == $0.parent ? nil : $0.parent }) {
      try requireForeign(source, disk.status(of: holder, followingLinks: true))
    }
    let name = title ?? Name(bare.name)
    return Node(
      source: source, target: name.bytes.isEmpty ? folder : folder.appending(name),
      status: try status(of: real))
  }

  /// Notes a file or a folder, and returns what the folder holds.
  private mutating func visit(_ node: Node) throws -> [Node] {
    switch node.status.kind {
    case .file:
      try node.target.validate()
      files.append(node)
      return []
    case .folder:
      try requireForeign(node.source, node.status)
      try node.target.validate()
      let entries: [(Name, FileStatus?)] =
        try listed.removeValue(forKey: node.source)?.map { ($0.name, $0.status) }
        ?? disk.list(node.source).map(Name.init).sorted().map { ($0, nil) }
      folders.append(node)
      return entries.compactMap { name, known in
        let source = node.source.appending(name.bytes)
        do {
          return Node(
            source: source, target: node.target.appending(name),
            status: try known ?? status(of: source))
        } catch {
          outcome.fail(source, error)
          return nil
        }
      }
    case .link:
      throw CofferError(
        .failed,
        "\(node.source) is a symbolic link, and was left out. To store what it leads to, name it by itself."
      )
    case .other:
      throw CofferError(
        .failed, "\(node.source) is a pipe, socket or device, and was left out.", remedy: .pipeItIn)
    }
  }

  private func status(of path: FilePath) throws -> FileStatus {
    guard let status = try disk.status(of: path, followingLinks: false) else {
      throw CofferError(.notFound, "\(path) is gone. Check the path.")
    }
    return status
  }

  private func requireForeign(_ source: FilePath, _ status: FileStatus?) throws {
    if let status, own.contains(status.identity) {
      throw CofferError(
        .invalid,
        "\(source) belongs to the store or to this device's keys, and was left out. Leave it where it is."
      )
    }
  }
}
