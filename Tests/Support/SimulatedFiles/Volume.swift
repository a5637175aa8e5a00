import CofferSystem
import Glibc

/// A file system as a value: its inodes and names, and what of them has reached the disk.
struct Volume {
  typealias Inode = Int

  struct Node {
    let kind: FileStatus.Kind
    /// A file's bytes, or a link's target.
    var content: [UInt8] = []
    var entries: [Name: Inode] = [:]
    var modified: Instant
    /// Where it was last named.
    var place: Place?
    var links = 0
    var isNamed: Bool { links > 0 }
    var openCount = 0

    /// Drafts only grow, so the durable content is a prefix.
    var durableSize = 0
    /// What it held when it was last synced, if it has been overwritten since.
    var durableContent: [UInt8]?
    var durableModified: Instant
    var isLinkCountDurable = true
  }

  /// A name in a folder.
  struct Place: Hashable {
    let folder: Inode
    let name: Name
  }

  /// A name whose last change may not have reached the disk.
  struct UnsyncedName {
    /// What it led to before, oldest first. The first is durable.
    var earlier: [Inode?] = []
    var isFolderSynced = false
  }

  static let root: Inode = 1

  var nodes: [Inode: Node] = [:]
  /// By folder, then by name.
  var unsynced: [Inode: [Name: UnsyncedName]] = [:]
  /// The names that each file has had by renames.
  var renamed: [Inode: [Place]] = [:]
  /// Folders that have changed places, until the folder above either is synced.
  var exchanged: [(Place, Place)] = []
  /// The bytes in files that have a name or are open.
  var usedBytes = 0
  /// Whether names are kept, and looked up, without their case.
  var ignoresCase = false
  private var lastInode = 0
  var time = Instant(seconds: 1_767_225_600)

  init() {
    let root = create(.folder)
    self[root].links = 1
  }

  subscript(inode: Inode) -> Node {
    get { nodes[inode, default: Self.missing(inode)] }
    _modify { yield &nodes[inode, default: Self.missing(inode)] }
  }

  private static func missing(_ inode: Inode) -> Node { fatalError("inode \(inode) is gone") }

  subscript(place: Place) -> Inode? { self[place.folder].entries[place.name] }

  func status(of inode: Inode) -> FileStatus {
    let node = self[inode]
    return FileStatus(
      kind: node.kind, size: node.content.count, modified: node.modified,
      identity: .init(device: 1, inode: UInt64(inode)), links: node.links)
  }

  /// A time later than any given before, so that every change shows.
  mutating func tick() -> Instant {
    time = time.adding(seconds: 1)
    return time
  }

  mutating func create(_ kind: FileStatus.Kind) -> Inode {
    let now = tick()
    lastInode += 1
    nodes[lastInode] = Node(kind: kind, modified: now, durableModified: now)
    return lastInode
  }

  /// Changes the content of a file that has a name or is open.
  mutating func edit(_ inode: Inode, _ change: (inout [UInt8]) -> Void) {
    usedBytes -= self[inode].content.count
    change(&self[inode].content)
    usedBytes += self[inode].content.count
  }

  /// Makes a name lead to `inode`, or to nothing. The change is not durable.
  mutating func bind(_ place: Place, to inode: Inode?) {
    let old = self[place]
    let earlier = (unsynced[place.folder]?[place.name]?.earlier ?? []) + [old]
    unsynced[place.folder, default: [:]][place.name] = UnsyncedName(earlier: earlier)
    self[place.folder].entries[place.name] = inode
    self[place.folder].modified = tick()
    if let inode {
      self[inode].place = place
      self[inode].links += 1
      // A further name takes nothing from the count that is on the disk.
      if self[inode].links == 1 { self[inode].isLinkCountDurable = self[inode].kind != .file }
    }
    if let old {
      self[old].links -= 1
      if self[old].openCount == 0 && !self[old].isNamed { release(old) }
    }
  }

  mutating func exchange(_ one: Place, _ other: Place) {
    swapEntries(one, other)
    exchanged.append((one, other))
  }

  mutating func swapEntries(_ one: Place, _ other: Place) {
    for (place, inode) in [(one, self[other]), (other, self[one])] {
      self[place.folder].entries[place.name] = inode
      if let inode { self[inode].place = place }
    }
  }

  mutating func close(_ inode: Inode) {
    self[inode].openCount -= 1
    if self[inode].openCount == 0 && !self[inode].isNamed { release(inode) }
  }

  private mutating func release(_ inode: Inode) {
    if self[inode].kind == .file { usedBytes -= self[inode].content.count }
    forgetIfUnreachable(inode)
  }

  /// Frees a file that nothing leads to, even after a power cut.
  mutating func forgetIfUnreachable(_ inode: Inode) {
    guard let node = nodes[inode], node.kind == .file, !node.isNamed, node.openCount == 0 else {
      return
    }
    let mayReturn = unsynced.values.contains { $0.values.contains { $0.earlier.contains(inode) } }
    if !mayReturn { (nodes[inode], renamed[inode]) = (nil, nil) }
  }

  /// Closes every file, as the end of a process does.
  mutating func closeAll() {
    for (inode, node) in nodes where node.openCount > 0 {
      self[inode].openCount = 1
      close(inode)
    }
  }
}

/// One component of a path. It hashes and compares in bulk, which an unoptimised array does not.
struct Name: Hashable {
  let bytes: [UInt8]

  static func == (a: Name, b: Name) -> Bool {
    a.bytes.count == b.bytes.count && memcmp(a.bytes, b.bytes, a.bytes.count) == 0
  }

  func hash(into hasher: inout Hasher) { bytes.withUnsafeBytes { hasher.combine(bytes: $0) } }
}
