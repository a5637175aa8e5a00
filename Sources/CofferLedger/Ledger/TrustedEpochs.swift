import CofferCrypto
import CofferSystem

/// Earlier keys whose work a change of key would have taken in first, had it been able to read or reach it.
/// At a remote that the change has yet to get to, their roots are merged and not only offered.
package struct TrustedEpochs: StoreState {
  package static let label = "trusted-epochs"

  /// The epoch that the change began. The trust ends with it.
  let during: Identifier
  let epochs: [Identifier]

  package init(_ epochs: [Identifier], during: Identifier) {
    (self.epochs, self.during) = (epochs, during)
  }

  package init(from reader: inout ByteReader) throws {
    (during, epochs) = (try reader.value(), try reader.list())
  }

  package func write(to writer: inout ByteWriter) { writer.values(during, epochs) }
}

extension Ledger {
  package var trustedEpochs: [Identifier] {
    get throws {
      guard let trust = try state(TrustedEpochs.self), trust.during == storage.keyring.epoch else {
        return []
      }
      return trust.epochs
    }
  }
}
