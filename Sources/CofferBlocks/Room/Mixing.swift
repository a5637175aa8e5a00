import CofferCrypto
import CofferSystem

/// Has all files of a room born together, in random order: a new one in place of each that is there,
/// and any that are added. No name or byte of a block changes, it needs no key, and vaults can be
/// used meanwhile. Its user is the one who is settling.
package struct Mixing {
  /// The disk gave back other bytes than were written.
  package struct BadCopy: Error {
    package let path: FilePath

    package init(path: FilePath) { self.path = path }
  }

  private enum Job {
    case add(place: String)
    case replace(place: String, FileStatus.Identity)
  }

  private typealias Copy = (job: Job, draft: any DraftFile, digest: [UInt8]?)

  private let room: Room

  package init(_ room: Room) { self.room = room }

  private var files: any FileLayer { room.files }

  /// Adds `count` files, a random share of them filler. If that fails, it takes them back.
  ///
  /// - Parameters:
  ///   - isLeftUnmixed: Whether to leave the others for a later mixing.
  ///   - advance: Told, before each file, how many there are in all. It may throw to stop.
  ///   - left: Told of each file that cannot be read, and so stays as it is.
  /// - Returns: How many files were replaced.
  @discardableResult
  package func run(
    adding count: Int = 0, isLeftUnmixed: Bool = false, advance: (Int) throws -> Void,
    left: (FilePath, any Error) -> Void = { _, _ in }
  ) throws -> Int {
    try room.noteUnmixed()
    let filler = RoomPlan.drawFiller(among: count)
    let added = (0..<count).map {
      $0 < filler ? Room.place(of: Random.bytes(32).hex) : "\(Room.spare)/\(Room.randomName())"
    }
    do {
      let replaced =
        try isLeftUnmixed
        ? perform(
          added.map(Job.add), advance: { try advance(count) }, left: left, settled: { _ in })
        : mix(with: added, advance: advance, left: left)
      if count > 0 { try room.setPlan((room.plan ?? .empty).adding(count)) }
      return replaced
    } catch {
      for place in added { try? room.changing { try files.remove(room.tree.appending(place)) } }
      throw error
    }
  }

  private func mix(
    with added: [String], advance: (Int) throws -> Void, left: (FilePath, any Error) -> Void
  ) throws -> Int {
    let notes = try room.values(of: .unmixed)
    for folder in [room.tree] + Room.folders.map(room.tree.appending) {
      try files.keepInPlace(folder)
    }
    var old = Set(try identities().values)
    let total = old.count + added.count
    // While the old files last, no new one gets an inode or a place on the disk from them.
    let next = NextTree(room: room)
    if try !old.isEmpty && files.freeSpace(at: room.top) / room.blockSize > 2 * total {
      _ = try? next.build()
    }
    defer { try? next.clear() }

    var (jobs, replaced) = (added.map(Job.add), 0)
    while true {
      // A file that changes its name before its turn is found again by the next listing.
      let remaining = try identities().filter { old.contains($0.value) }
      jobs += remaining.filter { !$0.key.hasPrefix(Room.used) }.map { Job.replace(place: $0, $1) }
      guard !jobs.isEmpty else {
        if remaining.isEmpty { try room.remove(.unmixed, notes) }
        return replaced
      }
      replaced += try perform(
        jobs, advance: { try advance(total) }, left: left, settled: { old.remove($0) })
      jobs = []
    }
  }

  /// - Parameter settled: Told of each old file that needs no other try.
  private func perform(
    _ jobs: [Job], advance: () throws -> Void, left: (FilePath, any Error) -> Void,
    settled: (FileStatus.Identity) -> Void
  ) throws -> Int {
    var (waiting, replaced) = (jobs.shuffled(), 0)
    while !waiting.isEmpty {
      var batch: [Copy] = []
      while batch.count < min(32, draftBatchSize), let job = waiting.popLast() {
        try advance()
        if let copy = try write(job, left: left, settled: settled) { batch.append(copy) }
      }
      for copy in batch { try prove(copy) }
      for copy in batch {
        guard let identity = try name(copy) else { continue }
        settled(identity)
        replaced += 1
      }
      // Naming a file changes its link count, which is in its inode and not in its folder.
      for copy in batch { try copy.draft.sync() }
    }
    try room.sync(Room.folders)
    return replaced
  }

  private func write(
    _ job: Job, left: (FilePath, any Error) -> Void, settled: (FileStatus.Identity) -> Void
  ) throws -> Copy? {
    switch job {
    case .add(let place):
      return (job, try room.draft(place, bytes: nil), nil)
    case .replace(let place, let identity):
      let bytes: [UInt8]
      do {
        guard let file = try room.open(place) else { return nil }
        bytes = try read(file)
        guard bytes.count == room.blockSize else { throw Malformed() }
      } catch {
        left(room.tree.appending(place), error)
        settled(identity)
        return nil
      }
      return (job, try room.draft(place, bytes: bytes), sha256(bytes))
    }
  }

  /// Without a key a block cannot be checked, so its copy is read back before the original goes.
  private func prove(_ copy: Copy) throws {
    try copy.draft.sync()
    guard let digest = copy.digest else { return }
    guard try sha256(read(copy.draft.reopen())) == digest else {
      throw BadCopy(path: copy.draft.path)
    }
  }

  /// Returns the file that it has replaced, if any.
  private func name(_ copy: Copy) throws -> FileStatus.Identity? {
    try room.changing(exclusively: true) {
      guard case .replace(_, let identity) = copy.job else {
        try copy.draft.name(replacing: false)
        return nil
      }
      // A block that was retired meanwhile must not come back.
      guard try files.status(of: copy.draft.path, followingLinks: true)?.identity == identity
      else { return nil }
      try copy.draft.name(replacing: true)
      return identity
    }
  }

  private func read(_ file: any ReadableFile) throws -> [UInt8] {
    file.evict()
    var bytes = [UInt8](repeating: 0, count: room.blockSize + 1)
    let count = try file.read(into: &bytes, bytes.indices, at: 0)
    bytes.removeLast(bytes.count - count)
    return bytes
  }

  private func identities() throws -> [String: FileStatus.Identity] {
    var found: [String: FileStatus.Identity] = [:]
    for place in try room.places() { found[place] = try room.status(at: place)?.identity }
    return found
  }
}
