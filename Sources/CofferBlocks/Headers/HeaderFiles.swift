import CofferCrypto
import CofferSystem

/// The header files of a store, sorted into those that can be used and those that cannot.
package struct HeaderFiles: Sendable {
  package enum Fault: Error, Equatable, Sendable {
    case damaged
    case newer(version: Int)
    case costTooLow
    case costTooHigh
  }

  /// Each usable header, once.
  package private(set) var headers: [Header] = []
  /// The files that cannot be used, by name.
  package private(set) var faults: [String: Fault] = [:]
  private var sound: Set<String> = []

  /// The most bytes in a header's file, in any version.
  package static let sizeLimit = 4096

  /// - Parameter isCostlyEnough: The floor under a header's cost.
  package init(in store: FilePath, files: any FileLayer, isCostlyEnough: (PasswordCost) -> Bool)
    throws
  {
    for name in try files.list(store).map(\.printable).sorted()
    where Self.name(leading: name) == name {
      do {
        add(try files.read(store.appending(name), limit: Self.sizeLimit), name, isCostlyEnough)
      } catch let error as SystemError where error.isDamage {
        faults[name] = .damaged
      }
    }
  }

  /// - Parameter contents: The files of a remote, by path.
  package init(_ contents: [String: [UInt8]], isCostlyEnough: (PasswordCost) -> Bool) {
    for (path, bytes) in contents.sorted(by: { $0.key < $1.key }) {
      if let name = Self.name(leading: path) { add(bytes, name, isCostlyEnough) }
    }
  }

  /// The header's name with which `path` begins, if it is that of a file at the top of a store.
  package static func name(leading path: String) -> String? {
    let name = path.utf8.prefix(Header.prefix.utf8.count + 32)
    guard name.starts(with: Header.prefix.utf8),
      Identifier(hex: name.dropFirst(Header.prefix.utf8.count)) != nil,
      !path.utf8.contains(where: { $0 == .slash || $0 < 0x20 })
    else { return nil }
    return String(decoding: name, as: UTF8.self)
  }

  package var isEmpty: Bool { headers.isEmpty && faults.isEmpty }

  /// The names of the copies of `header` that are missing or damaged.
  package func lostCopies(of header: Header) -> [String] {
    zip(header.copies, header.copies(inFormat: 1)).filter {
      !sound.contains($0.name) && !sound.contains($1.name)
    }.map(\.0.name)
  }

  /// Whether any copy of `header` is in format 1.
  package func isOld(_ header: Header) -> Bool {
    header.copies(inFormat: 1).contains { sound.contains($0.name) || faults[$0.name] != nil }
  }

  private mutating func add(
    _ bytes: [UInt8]?, _ name: String, _ isCostlyEnough: (PasswordCost) -> Bool
  ) {
    do {
      let header = try Self.parse(bytes, name: name)
      guard header.cost.isWithinCeiling else { throw Fault.costTooHigh }
      guard isCostlyEnough(header.cost) else { throw Fault.costTooLow }
      sound.insert(name)
      if !headers.contains(header) { headers.append(header) }
    } catch {
      faults[name] = error as? Fault ?? .damaged
    }
  }

  static func parse(_ bytes: [UInt8]?, name: String) throws -> Header {
    // The hash comes first, so that a flipped bit is not taken for a newer version.
    guard let bytes, Header.fileName(of: bytes) == name else { throw Fault.damaged }
    var reader = ByteReader(bytes[...])
    guard try reader.raw(Header.magic.count).elementsEqual(Header.magic) else {
      throw Fault.damaged
    }
    let version = try reader.number()
    guard version <= Header.version else { throw Fault.newer(version: version) }
    guard version > 0 else { throw Fault.damaged }
    return try Header(afterVersion: &reader)
  }
}
