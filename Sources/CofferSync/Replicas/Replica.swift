import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// A remote or an archive, as one listing or one glance showed it, and the way to its blocks. For one thread.
package final class Replica {
  /// What a download came to.
  package struct Fetched: Sendable {
    /// The blocks that were verified.
    package var sound: Set<BlockName> = []
    /// What was asked to be kept in memory.
    var bytes: [BlockName: [UInt8]] = [:]
    fileprivate var altered: Set<BlockName> = []
    fileprivate var withheld: Set<BlockName> = []
  }

  package enum Destination { case memory, store, nowhere }

  let source: any FileSource
  let monitor: Monitor
  let clock: any TimeSource
  /// Whether ``files`` has all that is there. If not, it has what was looked for or is presumed.
  let isListed: Bool
  /// The paths of the markers, by the root that each names.
  private(set) var markers: [BlockName: [String]] = [:]
  /// The files of each block: under its own name, and under any that a file-sync tool has given a
  /// copy in conflict.
  package var files: [BlockName: [RemoteFile]] = [:]
  /// The blocks that failed their check under their own name.
  package var altered: Set<BlockName> = []
  /// Those of them that are listed, and could not be read at all.
  private(set) var unreadable: Set<BlockName> = []
  /// A block that has one of these is sound only if it fits.
  var digests = BlockDigests()
  /// In blocks.
  var (received, sent) = (0, 0)
  private var headerFiles: [RemoteFile] = []
  private var positions: [BlockName: Int] = [:]

  package init(_ source: any FileSource, clock: any TimeSource, _ monitor: Monitor) throws {
    (self.source, self.monitor, self.clock, isListed) = (source, monitor, clock, true)
    note(try source.list())
  }

  /// Lists only the top, which has the headers and the markers.
  init(atTopOf remote: any RemoteFiles, clock: any TimeSource, _ monitor: Monitor) throws {
    (source, self.monitor, self.clock, isListed) = (remote, monitor, clock, false)
    note(try remote.listTop())
  }

  private func note(_ found: [RemoteFile]) {
    for (position, file) in found.enumerated() {
      if let name = BlockName(leading: file.path) {
        files[name, default: []].append(file)
        positions[name] = position
      } else if let root = Marker.root(leading: file.path) {
        markers[root, default: []].append(file.path)
      } else if HeaderFiles.name(leading: file.path) != nil, file.size <= HeaderFiles.sizeLimit {
        headerFiles.append(file)
      }
    }
  }

  /// Finds out which of some blocks are there. Returns false if the remote will not say, as one bad
  /// file can bring about. A listing may still work.
  func look(for names: [BlockName], at remote: any RemoteFiles) throws -> Bool {
    do { if !names.isEmpty { note(try remote.find(names.map(\.path))) } } catch
      where CofferError(error).kind == .failed
    {
      return false
    }
    return true
  }

  /// After a glance, finds those of some blocks that a sync which was cut short has left there. For
  /// one or two that is not worth the requests.
  func lookForLeftovers(among due: [BlockName], at remote: any RemoteFiles) throws {
    if !isListed, due.count > 2 { _ = try look(for: due.filter { files[$0] == nil }, at: remote) }
  }

  /// After a glance, takes blocks to be there. A listing knows better, and is left as it is.
  func presume(_ names: some Sequence<BlockName>, _ geometry: Geometry) {
    guard !isListed else { return }
    for name in names where files[name] == nil {
      files[name] = [RemoteFile(path: name.path, size: geometry.blockSize)]
    }
  }

  package var name: String { source.name }

  /// Whether a block is there as a store would need it, as far as is known.
  func holds(_ name: BlockName, _ geometry: Geometry) -> Bool {
    !altered.contains(name)
      && files[name]?.contains(RemoteFile(path: name.path, size: geometry.blockSize)) == true
  }

  func isMarked(_ root: [BlockName]) -> Bool { root.contains { markers[$0] != nil } }

  /// Whether both copies of a header are there, going by their names and sizes.
  func lists(_ header: Header) -> Bool {
    header.copies.allSatisfy {
      headerFiles.contains(RemoteFile(path: $0.name, size: $0.bytes.count))
    }
  }

  func listsHeaders(besides header: Header) -> Bool {
    let names = (header.copies + header.copies(inFormat: 1)).map(\.name)
    return !headerFiles.allSatisfy { names.contains($0.path) }
  }

  /// The header files, by their paths. A remote has no need of more than a few.
  package func headers() throws -> [String: [UInt8]] {
    var found: [String: [UInt8]] = [:]
    let wanted = Array(headerFiles.prefix(64))
    if !wanted.isEmpty { try source.get(wanted) { found[$0.path] = $1 } }
    return found
  }

  func roots(of keys: BlockKeys) -> [Block] {
    let folders = keys.folders(for: .root)
    return files.keys.filter { folders.contains($0.folder) }.sorted().compactMap {
      keys.recognize($0, as: [.root])
    }
  }

  /// Each root once, with the epoch that sealed it. Those with no readable copy are left out.
  ///
  /// - Parameter epoch: If given, a root of any other that makes no sense is left out as well.
  func read(
    roots blocks: [Block], of keys: BlockKeys, _ heap: Heap, trusting epoch: Identifier? = nil
  ) throws
    -> [(root: Root, epoch: Identifier)]
  {
    var found: [(root: Root, epoch: Identifier)] = []
    for (block, message) in try messages(in: blocks, heap)
    where !found.contains(where: { $0.root.copies.contains(block.name) }) {
      func isAlike(_ copy: BlockName) -> Bool {
        keys.recognize(copy, as: [.root])?.epoch == block.epoch
      }
      do {
        let root = try Root(decoding: message[...])
        // It cannot claim a block of another epoch for its copy, and so hide or retire that.
        guard root.copies.contains(block.name), root.copies.allSatisfy(isAlike) else {
          throw Malformed()
        }
        found.append((root, block.epoch))
        presume(root.copies + root.segments.flatMap(\.stream.blocks), heap.geometry)
      } catch is Malformed where epoch != nil && block.epoch != epoch {}
    }
    return found
  }

  /// The keys in each slot that `keys` find and open, among `names` or else among all.
  package func keyrings(for keys: SlotKeys, among names: [BlockName]? = nil, _ heap: Heap) throws
    -> [BlockName: Keyring]
  {
    let slots = (names ?? Array(files.keys)).compactMap(keys.recognize)
    return Dictionary(
      uniqueKeysWithValues: try messages(in: slots, heap).map { block, message in
        (block.name, try keys.unwrap(message).0)
      })
  }

  /// Gets and checks blocks, on all cores. Those that are not there, or not sound, are left out.
  ///
  /// - Parameter mayBeGone: A root or a slot goes when another device replaces it, which may have
  ///   been since the listing.
  @discardableResult
  package func download(
    _ blocks: [Block], to destination: Destination, _ heap: Heap, mayBeGone: Bool = false
  ) throws -> Fetched {
    let orders = blocks.compactMap { block -> (block: Block, files: [RemoteFile])? in
      let whole = files[block.name]?.filter { $0.size == heap.geometry.blockSize } ?? []
      return whole.isEmpty ? nil : (block, whole.sorted { $0.path.utf8.count < $1.path.utf8.count })
    }
    .sorted { positions[$0.block.name] ?? 0 < positions[$1.block.name] ?? 0 }
    var all = Fetched()
    try inBatches(orders, heap.geometry) { [source, digests] batch in
      var fetched = Fetched()
      try heap.install { install in
        try Self.fetch(batch, from: source, heap.geometry, digests, into: &fetched) {
          name, bytes, isSound in
          if destination == .store, try isSound || !heap.contains(name) { try install(name, bytes) }
          return destination == .memory
        }
      }
      return fetched
    } done: { fetched in
      all.sound.formUnion(fetched.sound)
      all.bytes.merge(fetched.bytes) { $1 }
      let lost = mayBeGone ? [] : fetched.withheld
      unreadable.formUnion(lost)
      altered.formUnion(fetched.altered.union(lost))
      received += fetched.sound.count
    }
    return all
  }

  /// Runs `work` on batches, a few at once. A batch costs a round trip, and progress shows only
  /// when one ends, so they grow for as long as they are quick.
  func inBatches<Element: Sendable, Output: Sendable>(
    _ all: [Element], _ geometry: Geometry, work: @escaping @Sendable ([Element]) throws -> Output,
    done: (Output) throws -> Void
  ) throws {
    var size = 8
    try monitor.cancellation.check()
    guard all.count > size else { return all.isEmpty ? () : try done(work(all)) }
    let meter = Meter(monitor, total: all.count * geometry.blockSize)
    let pipeline = Pipeline<(Output, count: Int)>(depth: 3)
    func collect(_ result: (Output, count: Int)) throws {
      try done(result.0)
      try meter.advance(by: result.count * geometry.blockSize)
    }
    var rest = all[...]
    while !rest.isEmpty {
      let (batch, start) = (Array(rest.prefix(size)), clock.uptime)
      rest = rest.dropFirst(size)
      guard let result = try pipeline.submit({ (try work(batch), batch.count) }) else { continue }
      try collect(result)
      size = clock.uptime - start < .seconds(3) ? min(2 * size, 64) : max(size / 2, 2)
    }
    while let result = try pipeline.next() { try collect(result) }
  }

  private func messages(in blocks: [Block], _ heap: Heap) throws -> [(Block, [UInt8])] {
    let bytes = try download(blocks, to: .memory, heap, mayBeGone: true).bytes
    let reader = BlockReader(heap.overlaid(with: bytes))
    return try blocks.filter { bytes[$0.name] != nil }.compactMap { block in
      do { return (block, try reader.message(in: block)) } catch is BlockDamage { return nil }
    }
  }

  /// Tries each block's files in turn.
  ///
  /// - Parameter keep: Takes a block, and says whether its bytes should be returned too.
  private static func fetch(
    _ orders: [(block: Block, files: [RemoteFile])], from source: any FileSource,
    _ geometry: Geometry, _ digests: BlockDigests, into fetched: inout Fetched,
    keep: (BlockName, [UInt8], _ isSound: Bool) throws -> Bool
  ) throws {
    for attempt in 0..<4 {
      let due = orders.filter { !fetched.sound.contains($0.block.name) && attempt < $0.files.count }
      guard !due.isEmpty else { return }
      let blocks = Dictionary(due.map { ($0.files[attempt], $0.block) }) { first, _ in first }
      fetched.withheld.formUnion(
        blocks.filter { $0.key.path == $0.value.name.path }.map(\.value.name))
      try source.get(due.map { $0.files[attempt] }) { file, bytes in
        guard let block = blocks[file] else { return }
        if file.path == block.name.path { fetched.withheld.remove(block.name) }
        let opens = geometry.isSound(bytes, as: block)
        let isSound = opens && digests.admits(bytes, as: block.name)
        if isSound {
          fetched.sound.insert(block.name)
        } else if file.path == block.name.path {
          fetched.altered.insert(block.name)
        }
        // One with nothing in it would only keep a sync from fetching the real one.
        let isOfUse =
          isSound
          || !opens && source.isLastResort && geometry.countSoundPages(of: bytes, as: block) > 0
        if isOfUse, try keep(block.name, bytes, isSound) {
          fetched.bytes[block.name] = bytes
        }
      }
    }
  }
}

extension Replica {
  /// Stores blocks at a remote. Returns those for which `contents` threw ``BlockDamage``.
  @discardableResult
  func upload(
    _ names: [BlockName], to remote: any RemoteFiles, _ geometry: Geometry,
    contents: @escaping @Sendable (BlockName) throws -> [UInt8]
  ) throws -> Set<BlockName> {
    var damaged = Set(names)
    try inBatches(names, geometry) { batch in
      var stored: [BlockName] = []
      try remote.put(batch.map(\.path)) { path in
        guard let name = BlockName(leading: path) else { return nil }
        do {
          let bytes = try contents(name)
          stored.append(name)
          return bytes
        } catch is BlockDamage { return nil }
      }
      return stored
    } done: { stored in
      for name in stored {
        let others = files[name]?.filter { $0.path != name.path } ?? []
        files[name] = others + [RemoteFile(path: name.path, size: geometry.blockSize)]
      }
      altered.subtract(stored)
      damaged.subtract(stored)
      sent += stored.count
    }
    return damaged
  }

  /// Writes the marker of a root that is there, unless it has one.
  func mark(_ root: [BlockName], at remote: any RemoteFiles) throws {
    guard let first = root.first, !isMarked(root) else { return }
    try remote.put([Marker.path(of: first)]) { _ in Marker.contents }
    markers[first] = [Marker.path(of: first)]
  }

  /// Removes the markers of roots that a listing lacks. Each would have every sync list the remote.
  func removeStrayMarkers(from remote: any RemoteFiles) throws {
    try remove(markers.keys.filter { files[$0] == nil }, from: remote)
  }

  /// Removes slots, with any earlier versions that the storage keeps.
  func erase(_ names: [BlockName], from remote: any RemoteFiles) throws {
    let paths = names.flatMap { files.removeValue(forKey: $0) ?? [] }.map(\.path)
    if !paths.isEmpty { try remote.erase(paths) }
  }

  /// The same for headers, in every format.
  func erase(_ headers: [Header], from remote: any RemoteFiles) throws {
    let names = headers.flatMap { $0.copies + $0.copies(inFormat: 1) }.map(\.name)
    let paths = headerFiles.map(\.path).filter {
      HeaderFiles.name(leading: $0).map(names.contains) == true
    }
    if !paths.isEmpty { try remote.erase(paths) }
  }

  /// Removes blocks that the caller has recognised, with any copies in conflict, and then any markers.
  func remove(_ names: [BlockName], from remote: any RemoteFiles) throws {
    let paths =
      names.flatMap { files.removeValue(forKey: $0) ?? [] }.map(\.path)
      + names.flatMap { markers.removeValue(forKey: $0) ?? [] }
    // Each step ends well within the time that a run of rclone is given.
    let step = 4096
    for start in stride(from: 0, to: paths.count, by: step) {
      try monitor.cancellation.check()
      try remote.delete(Array(paths[start...].prefix(step)))
    }
  }
}

extension Replica {
  /// Puts every block that it lacks into a heap, unchecked. Only for an archive, which vouches for
  /// its bytes by itself. One of zeros stands for a block that its store had lost.
  package func copyAll(to heap: Heap) throws {
    let wanted = try source.list().filter { file in
      try BlockName(leading: file.path).map(heap.contains) == false
    }
    try inBatches(wanted, heap.geometry) { [source] batch in
      var lost: [BlockName] = []
      try heap.install { install in
        try source.get(batch) { file, bytes in
          guard let name = BlockName(leading: file.path) else { return }
          if bytes.allSatisfy({ $0 == 0 }) { lost.append(name) } else { try install(name, bytes) }
        }
      }
      return lost
    } done: {
      altered.formUnion($0)
    }
  }
}
