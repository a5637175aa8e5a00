import CofferBlocks
import CofferCrypto
import CofferSystem

/// Takes file contents into new blocks, and leaves none of those blocks behind that the catalog
/// does not come to name. Its user holds the blocks lock.
final class Intake {
  /// Each ledger's content goes in blocks of its own, and so do its thumbnails.
  private enum Shelf: Hashable {
    case content(Side)
    case thumbnails(Side)
  }

  let meter: Meter
  private let vault: Vault
  private var packers: [Shelf: StreamPacker] = [:]

  init(_ vault: Vault, total: Int?) {
    self.vault = vault
    meter = Meter(vault.monitor, total: total)
  }

  /// Seals all that `source` gives, under a new key.
  func take(date: Instant, for side: Side, from source: StreamPacker.Source) throws -> StoredFile {
    let key = Key<Role.Content>.random()
    let stream = try packer(for: side, .content(side)).pack(under: key) { buffer, range in
      let count = try source(&buffer, range)
      try meter.advance(by: count)
      return count
    }
    return StoredFile(stream: stream, key: key, date: date)
  }

  func take(_ source: SourceFile, for side: Side) throws -> StoredFile {
    let file = try take(date: source.status.modified, for: side, from: source.read)
    try source.requireUnchanged()
    return file
  }

  func take(thumbnail: [UInt8], of file: inout StoredFile, for side: Side) throws {
    file.thumbnail = try packer(for: side, .thumbnails(side))
      .pack(under: file.key, from: source(of: thumbnail[...]))
  }

  /// Commits what `body` changes, once all that was taken is durable.
  ///
  /// - Parameter body: Returns its result, and the files that it put in the catalog. It must not
  ///   commit: it runs while the last blocks are still on their way to the disk.
  func commit<Result: Sendable>(_ body: (inout Catalog) throws -> (Result, used: [StoredFile]))
    throws -> Result
  {
    var used: [StoredFile] = []
    do {
      let result = try vault.write { catalog in
        let done = try body(&catalog)
        used = done.used
        for packer in packers.values { try packer.finish() }
        return done.0
      }
      discard(keeping: Set(used.flatMap(\.blocks)))
      return result
    } catch let error as CofferError where !error.mayBeSaved {
      discard(keeping: [])
      throw error
    }
  }

  func discardingOnError<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      discard(keeping: [])
      throw error
    }
  }

  private func discard(keeping kept: Set<BlockName>) {
    for packer in packers.values { packer.discard(keeping: kept) }
  }

  private func packer(for side: Side, _ shelf: Shelf) throws -> StreamPacker {
    if let packer = packers[shelf] { return packer }
    guard let storage = side == .shared ? vault.storage : try vault.localStorage() else {
      throw Malformed()
    }
    let packer = StreamPacker(vault.heap, keys: storage.keys, kind: .data)
    packers[shelf] = packer
    return packer
  }
}
