import CofferBlocks
import CofferCrypto
import CofferSystem

/// Takes file contents into new blocks, and leaves none of those blocks behind that the catalog
/// does not come to name. Its user holds the blocks lock.
final class Intake {
  let meter: Meter
  private let vault: Vault
  private let packer: StreamPacker

  init(_ vault: Vault, total: Int?) {
    self.vault = vault
    meter = Meter(vault.monitor, total: total)
    packer = StreamPacker(vault.heap, keys: vault.storage.keys, kind: .data)
  }

  /// Seals all that `source` gives, under a new key.
  func take(date: Instant, from source: StreamPacker.Source) throws -> StoredFile {
    let key = Key<Role.Content>.random()
    let stream = try packer.pack(under: key) { buffer, range in
      let count = try source(&buffer, range)
      try meter.advance(by: count)
      return count
    }
    return StoredFile(stream: stream, key: key, date: date)
  }

  func take(_ source: SourceFile) throws -> StoredFile {
    let file = try take(date: source.status.modified, from: source.read)
    try source.requireUnchanged()
    return file
  }

  /// Makes all that was taken durable, and then commits what `body` changes.
  ///
  /// - Parameter body: Returns its result, and the files that it put in the catalog.
  func commit<Result: Sendable>(_ body: (inout Catalog) throws -> (Result, used: [StoredFile]))
    throws -> Result
  {
    try discardingOnError(packer.finish)
    var used: [StoredFile] = []
    do {
      let result = try vault.write { catalog in
        let done = try body(&catalog)
        used = done.used
        return done.0
      }
      packer.discard(keeping: Set(used.flatMap(\.stream.blocks)))
      return result
    } catch let error as CofferError where !error.mayBeSaved {
      packer.discard()
      throw error
    }
  }

  func discardingOnError<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      packer.discard()
      throw error
    }
  }
}
