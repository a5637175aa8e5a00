import CofferCrypto
import CofferSystem
import Synchronization

/// How a file of the room goes round: a *spare* is claimed, overwritten and given a block's name. When
/// the block is retired the file is *used*, and once it has been scrubbed it is a spare again.
///
/// Only a spare is ever claimed, so no vault can harm another.
package final class Spares: Sendable {
  /// So many are kept back for slots and roots, so that a full room can still be emptied.
  package static let keptBack = 8
  /// The name of a used file begins with the shard that it has left, or with this.
  private static let claimed = "s"

  enum Claim {
    /// The file, and its place in the tree.
    case file(any HeldFile, String)
    /// One could not be overwritten and has been removed, so a new file takes its place.
    case unfit
    case none
  }

  let room: Room
  /// From the last listing, in random order. Others may have taken some since.
  private let known = Mutex<[String]>([])

  package init(of room: Room) { self.room = room }

  private var files: any FileLayer { room.files }

  // MARK: Claiming

  /// - Parameter isVital: Whether it may be one of those that are kept back.
  func claim(isVital: Bool) throws -> Claim {
    var busy = 0
    while let name = try next(leaving: isVital ? 0 : Self.keptBack) {
      do {
        if let claim = try room.changing({ try claim("\(Room.spare)/\(name)") }) { return claim }
      } catch let error as SystemError where error.isMissing {}
      busy += 1
      guard busy < 1 << 20 else { throw Room.Busy() }
    }
    return .none
  }

  /// Of all who try at once, only one can rename it.
  private func claim(_ place: String) throws -> Claim? {
    let path = room.tree.appending(place)
    guard let found = try files.status(of: path, followingLinks: false) else { return nil }
    guard found.kind == .file, found.size == room.blockSize else {
      try files.remove(path)
      return .unfit
    }
    guard let file = try room.hold(place, for: .writing) else { return nil }
    let isShared = try hasOtherName(file, than: place)
    let taken = "\(Room.used)/\(Self.claimed)\(Room.randomName())"
    try files.rename(path, to: room.tree.appending(taken))
    guard isShared else { return .file(file, taken) }
    try files.remove(room.tree.appending(taken))
    return .unfit
  }

  /// Such as in a copy that `cp -al` has made. The one that settling gives it does not count.
  private func hasOtherName(_ file: any HeldFile, than place: String) throws -> Bool {
    func twin() throws -> FileStatus.Identity? {
      try [room.nextTree, room.oldTree].compactMap {
        try files.status(of: $0.appending(place), followingLinks: false)?.identity
      }.first
    }
    while true {
      let (before, status) = (try twin(), try file.status())
      guard status.links > 1 else { return false }
      if try twin() == before { return status.links > (before == status.identity ? 2 : 1) }
    }
  }

  private func next(leaving kept: Int) throws -> String? {
    func list() throws -> [String] {
      try room.names(in: Room.spare).compactMap { String(validating: $0, as: UTF8.self) }.shuffled()
    }
    return try known.withLock { known in
      if known.count <= kept {
        try room.makeFolders()
        known = try list()
      }
      if known.count <= kept {
        try scrub(evenClaimed: false)
        known = try list()
      }
      return known.count > kept ? known.popLast() : nil
    }
  }

  // MARK: Retiring

  /// Takes their names from some blocks, in order. It is not durable.
  ///
  /// - Returns: Whether any was in the room.
  @discardableResult
  func retire(_ names: [String]) throws -> Bool {
    let places = try names.map(Room.place).filter { try room.status(at: $0) != nil }
    if !places.isEmpty { try room.makeFolders() }
    for place in places {
      do {
        try room.changing { try files.rename(room.tree.appending(place), to: usedPath(for: place)) }
      } catch let error as SystemError where error.isMissing {}
    }
    return !places.isEmpty
  }

  func usedPath(for place: String) -> FilePath {
    room.tree.appending("\(Room.used)/\(place.prefix(1))\(Room.randomName())")
  }

  /// Overwrites the used files with random bytes, and makes them spares. Whoever has a vault's key
  /// could still open what it has retired. A file that somebody holds, or that has another name, waits.
  ///
  /// - Parameter evenClaimed: Whether to try those too that a writer has, or has left behind.
  package func scrub(evenClaimed: Bool = true) throws {
    var waiting = try usedPlaces().filter { evenClaimed || Self.origin(of: $0) != Room.spare }[...]
    while !waiting.isEmpty {
      let batch = try waiting.prefix(draftBatchSize).compactMap { place in
        try holdAlone(place).flatMap { try isReusable($0) ? (place: place, file: $0) : nil }
      }
      waiting = waiting.dropFirst(draftBatchSize)
      if !batch.isEmpty { try scrub(batch) }
    }
  }

  private func scrub(_ batch: [(place: String, file: any HeldFile)]) throws {
    // Or a power cut could give a file its old name back, and not its content.
    try room.sync(batch.map { Self.origin(of: $0.place) })
    if batch.contains(where: { $0.file.sharesContent || $0.file.isCopiedOnWrite }) {
      try room.noteUnmixed()
    }
    var noise = [UInt8](repeating: 0, count: room.blockSize)
    for (_, file) in batch {
      Random.fill(&noise)
      file.bypassCache()
      try file.overwrite(noise[...])
      try file.finish(time: Room.fixedTime)
    }
    for (place, file) in batch {
      try file.sync()
      try room.changing {
        try files.rename(
          room.tree.appending(place), to: room.tree.appending("\(Room.spare)/\(Room.randomName())"))
      }
    }
  }

  /// Puts a new spare in place of each used file that can never be one. The caller is settling,
  /// and has no other tree.
  func replaceUnfit() throws {
    for place in try usedPlaces() {
      guard let file = try holdAlone(place), try !isReusable(file) else { continue }
      try room.noteUnmixed()
      try room.changing { try files.remove(room.tree.appending(place)) }
      let draft = try room.draft("\(Room.spare)/\(Room.randomName())", bytes: nil)
      try draft.sync()
      try room.changing { try draft.name(replacing: false) }
    }
  }

  private func isReusable(_ file: any HeldFile) throws -> Bool {
    let status = try file.status()
    return status.links == 1 && status.size == room.blockSize
  }

  private func holdAlone(_ place: String) throws -> (any HeldFile)? {
    do {
      return try room.holding(exclusively: false) { try room.hold(place, for: .erasing) }
    } catch let error as SystemError where error.isDamage {
      return nil
    }
  }

  private func usedPlaces() throws -> [String] {
    try room.names(in: Room.used).compactMap { String(validating: $0, as: UTF8.self) }
      .map { "\(Room.used)/\($0)" }
  }

  private static func origin(of place: String) -> String {
    let first = String(place.dropFirst(Room.used.count + 1).prefix(1))
    return Room.shards.contains(first) ? first : Room.spare
  }

  /// Removes spares until at most `count` are left.
  package func trim(to count: Int) throws {
    for name in try room.names(in: Room.spare).shuffled().dropFirst(count) {
      try room.changing { try files.remove(room.tree.appending(Room.spare).appending(name)) }
    }
  }
}

extension Room {
  /// A new file for the room, written and not yet named.
  ///
  /// - Parameter bytes: Nil for random ones.
  func draft(_ place: String, bytes: [UInt8]?) throws -> any DraftFile {
    let file = try changing { try files.draft(tree.appending(place)) }
    // ext4 counts the changes to a file. A geometric number to start with hides a few more.
    file.touch(times: Random.geometric(mean: 64))
    var content = bytes ?? [UInt8](repeating: 0, count: blockSize)
    if bytes == nil { Random.fill(&content) }
    file.bypassCache()
    try file.write(content[...])
    try file.finish(time: Self.fixedTime)
    return file
  }
}
