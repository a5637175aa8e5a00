import CofferLedger
import CofferSystem

/// An item that has every word of a query.
struct SearchHit: Sendable {
  let entry: Entry
  let score: Int
  /// The points of the word that fits worst.
  let weakest: Int
  /// Folded.
  let title: ByteString
  /// Whether it was found only by allowing for typos.
  let hasTypo: Bool
}

extension [SearchHit] {
  /// The best first, and then by title. Numbers are sorted in their place, since there can be 100,000.
  var ranked: [SearchHit] {
    let keys = enumerated().map { index, hit in
      let start = hit.title.bytes.prefix(8)
      let lead = start.reduce(UInt64(0)) { $0 << 8 | UInt64($1) } << (64 - 8 * start.count)
      return (score: hit.score, lead: lead, index: index)
    }
    return keys.sorted { a, b in
      guard (a.score, a.lead) == (b.score, b.lead) else {
        return (b.score, a.lead) < (a.score, b.lead)
      }
      let order = self[a.index].title.bytes.compare(self[b.index].title.bytes)
      return order != 0 ? order < 0 : self[a.index].entry.id < self[b.index].entry.id
    }.map { self[$0.index] }
  }
}
