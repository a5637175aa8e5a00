import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Where on disk each file under some paths is to go. No title can lead outside the folder.
struct ExtractionPlan: Sendable {
  struct File {
    let entry: Entry
    let path: ItemPath
    let attachment: Name?
    let destination: FilePath

    var name: Name { attachment ?? entry.title }
  }

  let base: FilePath
  /// Each before those inside it.
  private(set) var folders: [(path: FilePath, date: Instant?)] = []
  private(set) var files: [File] = []
  private(set) var size = 0
  /// How many items have neither content nor attachments.
  private(set) var passedOver = 0
  /// The locked folders, which are left out.
  private(set) var locked: [ItemPath] = []
  /// Whether the catalog that this was drawn from had every record.
  let isComplete: Bool
  private var used: Set<FilePath> = []

  init(_ paths: [ItemPath], into base: FilePath, from snapshot: Snapshot) throws {
    guard !base.bytes.isEmpty else {
      throw CofferError(.invalid, "The folder to extract into has no name. Name one, such as '.'.")
    }
    self.base = base
    isComplete = snapshot.isComplete
    let tree = snapshot.tree
    var start: [[Entry]] = []
    var named: Set<Identifier> = []
    for path in paths {
      try snapshot.requireOpen(path)
      let found = path.names.isEmpty ? tree.listing(of: [Tree.top]) : [try snapshot.target(path)]
      start += found.filter { named.insert($0[0].id).inserted }
    }
    var waiting = start.reversed().map { (twins: $0, folder: base) }
    while let (twins, folder) = waiting.popLast() {
      if twins.contains(where: { tree.locks[$0.id]?.isOpen == false }) {
        locked.append(tree.path(of: twins[0]))
      } else if twins[0].isFolder {
        var date = ByteReader(try twins[0].record[Field.date]?.data ?? [])
        let place = claim(twins[0].title, in: folder)
        folders.append((place, try? date.time()))
        waiting += tree.listing(of: twins.map(\.id)).reversed().map { ($0, place) }
      } else {
        try add(twins[0], at: tree.path(of: twins[0]), in: folder)
      }
    }
    if files.isEmpty, folders.isEmpty, let path = paths.first, !path.names.isEmpty {
      throw CofferError(
        .invalid, "'\(path)' is not a file and has no attachments.", remedy: .getOrExport)
    }
  }

  private mutating func add(_ entry: Entry, at path: ItemPath, in folder: FilePath) throws {
    let record = try entry.record
    let values = record.values.filter {
      $0.field == Field.content || Field.attachment.member($0.field) != nil
    }
    if values.isEmpty { passedOver += 1 }
    var holder: FilePath?
    // The content goes first, so that it is the one that gets the plain name.
    for value in values.filter({ $0.field == Field.content })
      + values.filter({ $0.field != Field.content })
    {
      size += try record.file(in: value).stream.size
      let attachment = Field.attachment.member(value.field)
      if attachment != nil && holder == nil {
        let place = claim(entry.title, in: folder)
        folders.append((place, nil))
        holder = place
      }
      let destination = claim(attachment ?? entry.title, in: holder ?? folder)
      files.append(File(entry: entry, path: path, attachment: attachment, destination: destination))
    }
  }

  /// A name in `folder` that is one component, fits the file system, and is not yet in the plan.
  mutating func claim(_ title: Name, in folder: FilePath) -> FilePath {
    var name = title.bytes.map { $0 == .slash || $0 == 0 ? UInt8(ascii: "_") : $0 }
    if name.isEmpty || name.isDotOrDotDot { name = Array("_".utf8) + name }
    for number in 1... {
      let path = folder.appending(Name(name).numbered(number, isFile: true, limit: 255).bytes)
      if used.insert(path).inserted { return path }
    }
    return folder
  }
}
