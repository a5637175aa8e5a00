import Glibc

/// What the number of unexplained blocks says by itself. docs/hidden-vaults.md derives it.
struct CountAlone {
  private let cell: Cell
  private let spread: Int

  init(_ cell: Cell) { (self.cell, spread) = (cell, 3 * cell.room / 5) }

  /// How often at most the best guess is right, beside a vault of so many blocks on average.
  func bound(beside blocks: Double) -> Double { 0.5 + blocks / Double(2 * spread) }

  /// The logarithm of the odds for a hidden vault.
  func odds(_ count: Int) -> Double {
    let least = 0.01 / Double(spread)
    return log((chance(of: count - cell.hiddenBlocks) + least) / (chance(of: count) + least))
  }

  /// That a store has so much filler.
  private func chance(of filler: Int) -> Double {
    guard cell.isUpgraded else { return chanceInRoom(of: filler) }
    return stride(from: 0, through: filler - Format1.leastFiller, by: 1).reduce(0) {
      $0 + geometric($1, mean: Format1.meanFiller)
        * chanceInRoom(of: filler - Format1.leastFiller - $1)
    }
  }

  private func chanceInRoom(of filler: Int) -> Double {
    (0..<spread).reduce(0) { $0 + geometric(filler - $1, mean: spread / 8) } / Double(spread)
  }

  private func geometric(_ number: Int, mean: Int) -> Double {
    number < 0 ? 0 : pow(Double(mean) / Double(mean + 1), Double(number)) / Double(mean + 1)
  }
}
