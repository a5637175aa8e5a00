import CofferCrypto
import CofferSystem

/// The links of one chain in one keystore: one, or two while it is being moved on.
protocol Shelf {
  /// The days that have a link, or the remains of one, in order.
  func days() throws -> [Int]
  /// Nil if it is not there whole.
  func link(on day: Int) throws -> DayLink?
  /// Saves a link durably, for a day that has none.
  func add(_ link: DayLink) throws
  func remove(day: Int) throws
}

extension Shelf {
  /// The link to rely on. A later one beside it may not have reached the disk.
  func earliest() throws -> DayLink? {
    for day in try days() { if let link = try link(on: day) { return link } }
    return nil
  }

  func removeLinks(but kept: Int? = nil) throws {
    for day in try days() where day != kept { try remove(day: day) }
  }

  /// Adds a link, and makes sure that it reads back.
  func put(_ link: DayLink) throws {
    try add(link)
    guard try self.link(on: link.day) == link else {
      try remove(day: link.day)
      throw DayKeyError.badCopy
    }
  }

  /// Leaves one link, of `day` or later, and returns its day. Nil if there is no link.
  func moveOn(to day: Int) throws -> Int? {
    guard let old = try earliest() else { return nil }
    let day = max(day, old.day)
    try removeLinks(but: old.day)
    guard day > old.day else { return day }
    // No key that far ahead was ever given out, so a wild date need not be counted up to.
    try put(day - old.day > DayKeys.reach ? DayLink(randomOn: day) : old.advanced(to: day))
    try remove(day: old.day)
    return day
  }
}

/// Links as secrets of a keystore, named `CHAIN-DAY`.
struct KeystoreShelf: Shelf {
  let keystore: any Keystore
  let chain: Identifier

  func days() throws -> [Int] {
    let prefix = "\(chain)-"
    return try keystore.names().filter { $0.hasPrefix(prefix) }
      .compactMap { UInt32($0.dropFirst(prefix.count)).map(Int.init) }.sorted()
  }

  func link(on day: Int) throws -> DayLink? {
    try keystore.secret(named: "\(chain)-\(day)").flatMap { DayLink(day: day, secret: $0) }
  }

  func add(_ link: DayLink) throws {
    _ = try keystore.add(link.secret, named: "\(chain)-\(link.day)")
  }

  func remove(day: Int) throws { try keystore.remove(named: "\(chain)-\(day)") }
}

/// Links in a TPM's own memory, of which no copy of the disk has a trace.
///
/// Each link has an index of its own, because a power cut may destroy one that is being written.
struct TPMShelf: Shelf {
  let memory: TPMMemory
  let chain: Identifier
  let authorization: SecretBytes

  private var prefix: [UInt8] { Array("coffer-day-1".utf8) + chain.encoded }

  private func label(_ day: Int) -> [UInt8] { prefix + day.encoded.suffix(4) }

  func days() throws -> [Int] {
    let labels = try memory.labels().filter { $0.count == 32 && $0.starts(with: prefix) }
    return Set(labels.map { $0.suffix(4).reduce(0) { $0 << 8 | Int($1) } }).sorted()
  }

  func link(on day: Int) throws -> DayLink? {
    try memory.secret(labelled: label(day), authorization: authorization)
      .flatMap { DayLink(day: day, secret: $0) }
  }

  func add(_ link: DayLink) throws {
    try memory.add(link.secret, labelled: label(link.day), authorization: authorization)
  }

  func remove(day: Int) throws { try memory.remove(labelled: label(day)) }
}
