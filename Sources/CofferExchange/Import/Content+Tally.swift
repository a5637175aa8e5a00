import CofferCrypto
import CofferModel

extension IncomingItem.Content {
  /// Finds what bytes are, as they pass.
  package struct Tally {
    private let hash = RunningHash()
    private var size = 0

    package init() {}

    package mutating func add(_ bytes: ArraySlice<UInt8>) {
      hash.add(bytes)
      size += bytes.count
    }

    package consuming func finish() -> IncomingItem.Content {
      IncomingItem.Content(size: size, hash: ByteString(hash.finish()))
    }
  }
}
