import CofferCrypto
import CofferSystem

/// One Secret Key, sealed to each of its security keys.
package struct SealedSecretKey: Sendable, Equatable {
  /// The id of each header on this device that has this Secret Key.
  package let stores: [String]
  /// At least one.
  package let keys: [SecurityKey]
  private let seals: [[UInt8]]

  init(_ secret: StoreSecret, stores: [String], keys: [SecurityKey]) throws {
    (self.stores, self.keys) = (Set(stores).sorted(), keys)
    seals = try keys.map { try $0.credential.recipient.seal(secret) }
  }

  /// Nil unless it is sealed to that pair.
  package func open(with pair: SecurityKeyPair) -> StoreSecret? {
    keys.firstIndex { $0.credential.recipient == pair.recipient }
      .flatMap { try? pair.open(seals[$0]) }
  }
}

extension SealedSecretKey: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    stores = try reader.list()
    let entries = try reader.list { (key: try SecurityKey(from: &$0), seal: Array(try $0.blob())) }
    (keys, seals) = (entries.map(\.key), entries.map(\.seal))
    guard !keys.isEmpty, stores.allSatisfy(isSecretName) else { throw Malformed() }
  }

  package func write(to writer: inout ByteWriter) {
    writer.list(stores)
    writer.number(keys.count)
    for (key, seal) in zip(keys, seals) {
      writer.value(key)
      writer.blob(seal)
    }
  }
}
