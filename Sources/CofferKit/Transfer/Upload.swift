import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// Takes the files of incoming items from the one stream in which they come.
struct Upload {
  /// The files of one item.
  typealias Stored = [IncomingItem.Content: StoredFile]

  let contentWriter: ContentWriter
  private let items: [(contents: [IncomingItem.Content], side: Side?)]
  private let now: Instant

  /// - Parameter items: Each with the ledger that it goes to, or nil if it is not wanted.
  init(_ items: [(item: IncomingItem, side: Side?)], to vault: Vault) {
    let needed = items.lastIndex { $0.side != nil }.map { $0 + 1 } ?? 0
    self.items = items.prefix(needed).map { ($0.item.contents, $0.side) }
    let total = self.items.lazy.flatMap(\.contents).reduce(0) { min($0, .max >> 1) + $1.size }
    (contentWriter, now) = (ContentWriter(vault.catalog, total: total > 0 ? total : nil), vault.now)
  }

  /// Returns the files of each item up to the last that is wanted. If it throws, none is stored.
  func store(from source: Source) throws -> [Stored] {
    let wanted = items.lazy.filter { $0.side != nil }.flatMap(\.contents)
    try contentWriter.requireRoom(for: wanted.reduce(0) { min($0, .max >> 1) + $1.size })
    return try contentWriter.discardingOnError {
      try items.map { contents, side in
        var stored = Stored()
        for content in contents {
          guard let side else {
            try skip(content.size, of: source)
            continue
          }
          stored[content] = try take(content, for: side, from: source)
        }
        return stored
      }
    }
  }

  private func take(_ content: IncomingItem.Content, for side: Side, from source: Source) throws
    -> StoredFile
  {
    var (left, tally) = (content.size, IncomingItem.Content.Tally())
    let file = try contentWriter.take(date: now, for: side) { buffer, range in
      let count = left == 0 ? 0 : try source(&buffer, range.prefix(left))
      tally.add(buffer[range].prefix(count))
      left -= count
      return count
    }
    guard tally.finish() == content else { throw CofferError.changedWhileRead }
    return file
  }

  private func skip(_ size: Int, of source: Source) throws {
    var (left, buffer) = (size, [UInt8](repeating: 0, count: min(size, 1 << 20)))
    defer { buffer.wipe() }
    while left > 0 {
      let count = try source(&buffer, buffer.indices.prefix(left))
      guard count > 0 else { throw CofferError.changedWhileRead }
      try contentWriter.meter.advance(by: count)
      left -= count
    }
  }
}
