import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Takes file contents into new blocks, and leaves none of those blocks behind that the catalog
/// does not come to name. Its user holds the blocks lock.
package final class ContentWriter {
  /// Each ledger's content goes in blocks of its own, and so do its thumbnails.
  private enum Shelf: Hashable {
    case content(Side)
    case thumbnails(Side)
  }

  package private(set) var meter: Meter
  private let catalog: Catalog
  private var packers: [Shelf: StreamPacker] = [:]
  /// All that has been taken since the last commit.
  private var written: [Side: [StoredStream]] = [:]
  /// The vault's part in the room when the first byte came, if that limits what it takes.
  private var occupancy: Occupancy??
  private var admitted = 0

  package init(_ catalog: Catalog, total: Int?) {
    self.catalog = catalog
    meter = Meter(catalog.monitor, total: total)
  }

  /// Throws if so many bytes more would leave a discreet vault poorly hidden.
  package func requireRoom(for bytes: Int) throws {
    guard bytes > 0 else { return }
    if occupancy == nil { occupancy = .some(try catalog.guardedOccupancy) }
    let isWithin = try catalog.weigh {
      try occupancy??.admit(bytes: admitted + min(bytes, .max >> 1))
    }
    if !isWithin { occupancy = .some(nil) }
  }

  /// Seals all that `source` gives, under a new key.
  package func take(date: Instant, for side: Side, from source: StreamPacker.Source) throws
    -> StoredFile
  {
    try seal(date: date, for: side) { buffer, range in
      let count = try source(&buffer, range)
      try admit(count)
      return count
    }
  }

  private func admit(_ count: Int) throws {
    try requireRoom(for: count)
    admitted += count
    catalog.noteIntake()
  }

  private func seal(date: Instant, for side: Side, from source: StreamPacker.Source) throws
    -> StoredFile
  {
    let key = Key<Role.Content>.random()
    let stream = try packer(for: side, .content(side)).pack(under: key) { buffer, range in
      let count = try source(&buffer, range)
      try meter.advance(by: count)
      return count
    }
    written[side, default: []].append(stream)
    return StoredFile(stream: stream, key: key, date: date)
  }

  /// The same for content that has been sealed under `key` already.
  package func take(
    _ sealed: SealedStream, under key: Key<Role.Content>, date: Instant, for side: Side
  ) throws -> StoredFile {
    try admit(sealed.size)
    try meter.advance(by: sealed.size)
    let stream = try packer(for: side, .content(side)).pack(sealed)
    written[side, default: []].append(stream)
    return StoredFile(stream: stream, key: key, date: date)
  }

  /// Has the next commit count a file whose blocks were made durable elsewhere. They stay their
  /// maker's to remove.
  package func adopt(_ file: StoredFile, for side: Side) {
    written[side, default: []].append(file.stream)
  }

  package func take(derived: [UInt8], of file: inout StoredFile, for side: Side) throws {
    file.derived = try packer(for: side, .thumbnails(side))
      .pack(under: file.key, from: source(of: derived[...]))
    written[side, default: []] += file.derived.map { [$0] } ?? []
  }

  /// Commits what `body` changes, once all that was taken is durable.
  ///
  /// - Parameter body: Returns its result, and the files that it put in the catalog. It must not
  ///   commit: it runs while the last blocks are still on their way to the disk. If a change of
  ///   protection needs files encrypted anew, that is done outside the catalog lock, and it runs
  ///   again.
  package func commit<Result: Sendable>(
    _ body: (inout Transaction) throws -> (Result, used: [StoredFile])
  )
    throws -> Result
  {
    let copies = FileCopies()
    copies.written = written.mapValues { Set($0.map(\.id)) }
    var used: [StoredFile] = []
    func attempt(triesLeft: Int) throws -> Result {
      do {
        return try catalog.write(using: copies) { transaction in
          let done = try body(&transaction)
          used = done.used
          let kept = Set((used + copies.used).flatMap(\.blocks))
          for (side, streams) in written where transaction.snapshot.ledger(side) != nil {
            let extents = streams.flatMap(\.extents)
            try transaction.note(written: extents.filter { kept.contains($0.block) }, on: side)
          }
          for packer in packers.values where copies.wanted.isEmpty { try packer.finish() }
          return done.0
        }
      } catch let error as CofferError
        where error.reason == .changedMeanwhile && !copies.wanted.isEmpty && triesLeft > 0
      {
        try translatingErrors { try make(copies) }
        return try attempt(triesLeft: triesLeft - 1)
      }
    }
    do {
      let result = try attempt(triesLeft: 3)
      discard(keeping: Set((used + copies.used).flatMap(\.blocks)))
      return result
    } catch let error as CofferError where !error.mayBeSaved {
      discard(keeping: [])
      throw error
    }
  }

  /// Puts all that was taken on the disk, so that it can be read back before a commit.
  package func finish() throws { for packer in packers.values { try packer.finish() } }

  /// Gives up all that was taken and not committed.
  package func discard() { discard(keeping: []) }

  package func discardingOnError<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      discard(keeping: [])
      throw error
    }
  }

  private func make(_ copies: FileCopies) throws {
    meter = Meter(
      catalog.monitor, total: copies.wanted.values.reduce(0) { $0 + $1.file.stream.size })
    let reader = catalog.reader()
    for (order, (file, path)) in copies.wanted {
      do {
        copies.made[order] = .success(
          try reading("'\(path)'") { try copy(file, for: order.side, with: reader) })
      } catch let error as CofferError where error.kind == .damaged {
        copies.made[order] = .failure(error)
      }
    }
    copies.wanted = [:]
    // Readers would wait for it in the commit.
    try finish()
  }

  private func copy(_ file: StoredFile, for side: Side, with reader: StreamReader) throws
    -> StoredFile
  {
    var copy = try seal(date: file.date, for: side, from: reader.content(of: file))
    // A damaged thumbnail is left behind with the facts, so that both are made again.
    if let derived = try reader.derived(of: file) {
      copy.findings = file.findings
      try take(derived: derived, of: &copy, for: side)
    } else if file.derived == nil {
      copy.findings = file.findings
    }
    return copy
  }

  private func discard(keeping kept: Set<BlockName>) {
    for packer in packers.values { packer.discard(keeping: kept) }
    written = [:]
  }

  private func packer(for side: Side, _ shelf: Shelf) throws -> StreamPacker {
    if let packer = packers[shelf] { return packer }
    guard let storage = side == .shared ? catalog.storage : try catalog.localStorage() else {
      throw Malformed()
    }
    let packer = StreamPacker(catalog.heap, keys: storage.keys, kind: .data)
    packers[shelf] = packer
    return packer
  }
}
