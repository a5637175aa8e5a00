import CofferCrypto
import CofferSystem

/// How a device notices that a store has been put back to an older copy.
///
/// The store bears a *mark*, which moves one step along a hash chain after each use that has changed
/// it, and the device notes the latest. Neither says which vault was changed, when, or how often.
package struct StoreMarks: Sendable {
  private struct Mark: BinaryCoded, Equatable {
    /// Tells this chain from that of another store that has been at the same path.
    let origin: Identifier
    let link: Identifier

    init(origin: Identifier = .random(), link: Identifier = .random()) {
      (self.origin, self.link) = (origin, link)
    }

    init(from reader: inout ByteReader) throws {
      (origin, link) = (try reader.value(), try reader.value())
    }

    func write(to writer: inout ByteWriter) { writer.values(origin, link) }

    var next: Mark {
      let hash = sha256(Array("store-mark-v1".utf8) + link.encoded)
      return Mark(origin: origin, link: Identifier(bytes: Array(hash.prefix(16))))
    }
  }

  /// How many steps the store may be ahead, as after a power cut or after use on another device.
  private static let lead = 10_000

  private let path: FilePath
  private let files: any FileLayer

  /// - Parameter store: Resolved. A copy in another place is another store.
  package init(of store: FilePath, stateFolder: FilePath, files: any FileLayer) {
    path = stateFolder.appending("marks").appending(sha256(store.bytes).prefix(16).hex)
    self.files = files
  }

  /// - Parameter marks: Reads the store's. It is called after the note is read, which moves second.
  package func isOlder(_ marks: () throws -> [String]) throws -> Bool {
    guard let noted = noted else { return false }
    return Self.isOlder(Self.parse(try marks()), than: noted)
  }

  /// Ends a use of the store. The note is written anew each time, or its birth would date the last change.
  ///
  /// - Parameters:
  ///   - acceptingOlder: Whether an older copy counts as the latest from now on.
  ///   - setMark: Makes a mark the store's, durably.
  package func follow(
    hasChanged: Bool, acceptingOlder: Bool = false, marks: () throws -> [String],
    setMark: (String) throws -> Void
  ) throws {
    if try !files.exists(path.parent) { try files.makeFolders(path.parent) }
    try files.holding(path.parent) {
      let found = Self.parse(try marks())
      var mark = noted ?? Mark()
      if acceptingOlder || !Self.isOlder(found, than: mark) {
        let start = Self.latest(among: found, from: mark) ?? found.first ?? Mark()
        mark = Self.latest(among: found, from: start) ?? start
        if hasChanged || found != [mark] {
          mark = mark.next
          try setMark(mark.encoded.hex)
        }
      }
      try files.saveWithoutSyncing(mark, at: path)
    }
  }

  /// A power cut can spoil it, and then nothing is known.
  private var noted: Mark? { try? files.record(at: path) }

  private static func isOlder(_ found: [Mark], than noted: Mark) -> Bool {
    !found.isEmpty && found.allSatisfy { $0.origin == noted.origin }
      && latest(among: found, from: noted) == nil
  }

  private static func latest(among found: [Mark], from noted: Mark) -> Mark? {
    guard found.contains(where: { $0.origin == noted.origin }) else { return nil }
    let reached = sequence(first: noted, next: \.next).prefix(lead).lazy.filter(found.contains)
    return Array(reached.prefix(found.count)).last
  }

  private static func parse(_ marks: [String]) -> [Mark] {
    marks.compactMap { [UInt8](hex: Array($0.utf8)).flatMap { try? Mark(decoding: $0[...]) } }
  }
}
