/// The evidence from many stores.
struct Series {
  /// The value of a feature that a store lacks.
  private static let missing = -Double.greatestFiniteMagnitude

  private var columns: [String: [Double]] = [:]
  private var odds: [Double] = []
  private var truths: [Bool] = []

  var count: Int { truths.count }

  /// - Parameter odds: What the count of blocks alone says.
  mutating func add(_ evidence: Evidence, odds: Double, truth: Bool) {
    for (name, value) in evidence.features { extend(name, with: [value]) }
    self.odds.append(odds)
    truths.append(truth)
  }

  mutating func add(_ other: Series) {
    for (name, values) in other.columns { extend(name, with: values) }
    odds += other.odds
    truths += other.truths
  }

  private mutating func extend(_ name: String, with values: [Double]) {
    let gap = count - (columns[name]?.count ?? 0)
    columns[name, default: []] += repeatElement(Self.missing, count: gap) + values
  }

  /// The share of right guesses from the count alone.
  var countAlone: Double { Double(zip(odds, truths).count { ($0 > 0) == $1 }) / Double(count) }

  /// Of features that say the same in every store, only the one with the shortest name is kept.
  var examples: Distinguisher.Examples {
    var seen: Set<[Double]> = []
    let names = columns.keys.sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }
    let features = names.compactMap { name -> Distinguisher.Feature? in
      var values = columns[name, default: []]
      values += repeatElement(Self.missing, count: count - values.count)
      guard values.contains(where: { $0 != values[0] }), seen.insert(values).inserted else {
        return nil
      }
      return .init(name: name, values: values)
    }
    return .init(features: features, odds: odds, truths: truths)
  }

  /// Tab-separated, with a line for each feature, for a closer look with other tools.
  var table: String {
    let rows =
      [("hidden vault", truths.map { $0 ? 1.0 : 0 })]
      + examples.features.map { ($0.name, $0.values) }
    return rows.map { ([$0] + $1.map(\.description)).joined(separator: "\t") + "\n" }.joined()
  }
}
