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

  /// - Parameter isCostlyEnough: The floor under a header's cost.
  package init(in store: FilePath, files: any FileLayer, isCostlyEnough: (PasswordCost) -> Bool)
    throws
  {
    for name in try files.list(store).filter(Self.isHeaderName).map(\.printable).sorted() {
      do {
        let header = try Self.parse(try files.read(store.appending(name), limit: 4096), name: name)
        guard header.cost.isWithinCeiling else { throw Fault.costTooHigh }
        guard isCostlyEnough(header.cost) else { throw Fault.costTooLow }
        sound.insert(name)
        if !headers.contains(header) { headers.append(header) }
      } catch let error as SystemError where !error.isDamage {
        throw error
      } catch {
        faults[name] = error as? Fault ?? .damaged
      }
    }
  }

  package var isEmpty: Bool { headers.isEmpty && faults.isEmpty }

  /// The names of the copies of `header` that are missing or damaged.
  package func lostCopies(of header: Header) -> [String] {
    header.copies.map(\.name).filter { !sound.contains($0) }
  }

  private static func isHeaderName(_ name: [UInt8]) -> Bool {
    name.starts(with: Header.prefix.utf8)
      && Identifier(hex: name.dropFirst(Header.prefix.count)) != nil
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
    guard version == Header.version else { throw Fault.damaged }
    return try Header(afterVersion: &reader)
  }
}
