import CofferCrypto
import Synchronization

/// Links that have been read or derived, so that many items cost one visit to the keystore and one
/// walk along the chain.
final class LinkCache: Sendable {
  /// Locked memory is scarce. With this many links of a chain, a walk from the nearest is short.
  private static let limit = 128

  private struct Known {
    /// The keystore's own link. Once its day is over, the keystore is asked again.
    let first: DayLink
    var later: [Int: DayLink] = [:]
  }

  private let chains = Mutex<[Identifier: Known]>([:])

  func earliest(of chain: Identifier) -> DayLink? { chains.withLock { $0[chain]?.first } }

  func restart(_ chain: Identifier, from first: DayLink?) {
    chains.withLock { $0[chain] = first.map { Known(first: $0) } }
  }

  /// The link of `day`, which is not before that of `first`.
  func link(of chain: Identifier, on day: Int, from first: DayLink) -> DayLink {
    chains.withLock { chains in
      guard let later = chains[chain]?.later, chains[chain]?.first == first else {
        return first.advanced(to: day)
      }
      if let link = later[day] { return link }
      let nearest = later.values.filter { $0.day < day }.max { $0.day < $1.day } ?? first
      let link = nearest.advanced(to: day)
      if later.count < Self.limit { chains[chain]?.later[day] = link }
      return link
    }
  }

  func forgetDays(before today: (Identifier) -> Int) {
    chains.withLock { $0 = $0.filter { $1.first.day >= today($0) } }
  }
}
