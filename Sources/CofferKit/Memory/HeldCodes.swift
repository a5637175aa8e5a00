import CofferCrypto
import Synchronization

/// Cards' security codes that are in memory alone, by the cards' ids. The store never learns of them.
final class HeldCodes: Sendable {
  private let codes = Mutex<[Identifier: SecretBytes]>([:])

  subscript(card: Identifier) -> [UInt8]? {
    codes.withLock { $0[card] }?.withCopy { $0.map { $0 } }
  }

  func holds(_ card: Identifier) -> Bool { codes.withLock { $0[card] != nil } }

  func hold(_ code: [UInt8], for card: Identifier) {
    codes.withLock { $0[card] = SecretBytes(copying: code) }
  }

  func drop(where isGoing: (_ card: Identifier) -> Bool) {
    codes.withLock { $0 = $0.filter { !isGoing($0.key) } }
  }
}

extension Item {
  /// The card with its held code among its fields.
  var listingCode: Item {
    var item = self
    item.fields = Set(fields + [FieldSpec.code.name]).sorted()
    return item
  }
}
