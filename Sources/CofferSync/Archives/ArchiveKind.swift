import CofferCrypto
import CofferSystem

/// What an archive opens with.
package enum ArchiveKind: Equatable, Sendable {
  /// The vault's password and the Secret Key, or a recovery phrase. It has a ``KeyTable``.
  case standard
  /// A password of its own.
  case ownPassword(PasswordCost)
  /// The key of the device that made it, and then the vault's password.
  case device

  /// How many bytes lie between each preamble and the chunks.
  var tableSize: Int { self == .standard ? KeyTable.size : 0 }
}

extension ArchiveKind: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    switch try reader.byte() {
    case 0: self = .device
    case 1: self = .ownPassword(try reader.value())
    case 2: self = .standard
    default: throw Malformed()
    }
  }

  package func write(to writer: inout ByteWriter) {
    switch self {
    case .device: writer.byte(0)
    case .ownPassword(let cost):
      writer.byte(1)
      writer.value(cost)
    case .standard: writer.byte(2)
    }
  }
}
