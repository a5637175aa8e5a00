import CofferCrypto
import CofferModel
import CofferSystem

/// An *outline* is a ledger without the ``PlainItem``s that have nothing to do with one path. It is
/// for a program that opens a vault to look up that path, and cannot be committed.
extension Ledger {
  /// Nil if anything about the ledger is out of the ordinary, so that it should be read whole.
  package static func outline(in storage: Storage, for path: ItemPath) throws -> Ledger? {
    let titles = path.names.map { (name: $0, isASCII: $0.bytes.allSatisfy { $0 < 0x80 }) }
    let ledger = try Ledger(reading: storage) { row in
      guard let item = try PlainItem(row) else { return nil }
      let isWanted = titles.contains {
        $0.isASCII ? $0.name == item.title : $0.name.bytes.isCanonicallyEqual(to: item.title.bytes)
      }
      return isWanted ? nil : item.row.id
    }
    // The root's rows stand in place of the segments'. Any other two of one id would have to be merged.
    let isOrdinary =
      ledger.isComplete && ledger.damage.isEmpty && !ledger.isUnsettled
      && !ledger.hasPassedOver(anyOf: Set(ledger.recordsBySegment.joined()))
    return isOrdinary ? ledger : nil
  }

  package func hasPassedOver(anyOf ids: Set<Identifier>) -> Bool {
    !ids.isEmpty && passedOver.contains(where: ids.contains)
  }
}
