import CofferCrypto

/// How much filler a room has, and so how much it can hide. docs/hidden-vaults.md derives it.
package struct RoomPlan: Hashable, Comparable, Sendable {
  /// The blocks of a room that nobody has chosen a size for.
  package static let usualSize = 80

  /// How many blocks have been set aside.
  package let size: Int
  /// No number of filler blocks has a chance above one in so many.
  package let spread: Int

  package static let empty = RoomPlan(size: 0, spread: 0)

  /// Filler alone always leaves so many blocks free, so fewer are proof of a vault.
  package var leastFree: Int { size / 8 }

  /// Two draws together are no more even than the wider of them is.
  package func adding(_ count: Int) -> RoomPlan {
    RoomPlan(size: size + count, spread: max(spread, Self.spread(of: count)))
  }

  /// How often the best guess from the count is right, beside a vault of so many blocks.
  package func guess(beside blocks: Int) -> Double {
    blocks >= spread ? 1 : 0.5 + Double(blocks) / Double(2 * spread)
  }

  /// The blocks of the largest vault beside which that guess is right 60 times in 100.
  package var mostWellHidden: Int { spread / 5 }
  /// The same for 70 times.
  package var mostFairlyHidden: Int { spread * 2 / 5 }

  /// How many of `count` new blocks are to be filler. Any number below the spread is as likely as
  /// the next, and a tail beyond that keeps a few more from being proof of a vault.
  package static func drawFiller(among count: Int) -> Int {
    let spread = spread(of: count)
    guard spread > 0 else { return 0 }
    while true {
      let filler = Random.number(below: spread) + Random.geometric(mean: spread / 8)
      if filler <= count * 7 / 8 { return filler }
    }
  }

  package static func < (a: Self, b: Self) -> Bool { (a.size, a.spread) < (b.size, b.spread) }

  private static func spread(of count: Int) -> Int { count * 3 / 5 }
}
