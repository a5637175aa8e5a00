import Glibc

/// Gradient-boosted decision trees that guess from the evidence whether there is a second vault.
struct Distinguisher {
  struct Example {
    let values: [Double]
    let hasSecondVault: Bool
  }

  private indirect enum Tree {
    case leaf(Double)
    case split(feature: Int, below: Double, Tree, Tree)

    var features: [Int] {
      guard case .split(let feature, _, let low, let high) = self else { return [] }
      return [feature] + low.features + high.features
    }

    func vote(on values: [Double]) -> Double {
      switch self {
      case .leaf(let vote): vote
      case .split(let feature, let bound, let low, let high):
        (values[feature] < bound ? low : high).vote(on: values)
      }
    }
  }

  private typealias Row = (values: [Double], residual: Double, weight: Double)

  /// A split's gain is chi-squared with one degree of freedom, and the best of all those tried
  /// seldom reaches this by chance. A lower bar would fit noise, and so weaken the distinguisher.
  private static let leastGain = 16.0

  private var trees: [Tree] = []
  /// The features that it splits on, each once, in the order in which it took them up.
  var clues: [Int] {
    trees.flatMap(\.features).reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  init(learningFrom examples: [Example]) {
    while trees.count < 40 {
      let rows = examples.map { example -> Row in
        let belief = 1 / (1 + exp(-odds(example.values)))
        return (example.values, (example.hasSecondVault ? 1 : 0) - belief, belief * (1 - belief))
      }
      let tree = Self.grow(rows, depth: 3)
      if case .leaf = tree { break }
      trees.append(tree)
    }
  }

  /// The share of right guesses in five-fold cross-validation: each example is judged once, by a
  /// distinguisher that has not seen it. The classes alternate, so each fold has both alike.
  static func accuracy(on examples: [Example]) -> Double {
    var right = 0
    for fold in 0..<5 {
      let isHeldOut = { (index: Int) in index / 2 % 5 == fold }
      let trained = Self(
        learningFrom: examples.indices.filter { !isHeldOut($0) }.map { examples[$0] })
      right += examples.indices.filter(isHeldOut).count {
        (trained.odds(examples[$0].values) > 0) == examples[$0].hasSecondVault
      }
    }
    return Double(right) / Double(examples.count)
  }

  private func odds(_ values: [Double]) -> Double { trees.reduce(0) { $0 + $1.vote(on: values) } }

  private static func grow(_ rows: [Row], depth: Int) -> Tree {
    let (residual, weight) = (
      rows.reduce(0) { $0 + $1.residual }, rows.reduce(0) { $0 + $1.weight }
    )
    func fit(_ residual: Double, _ weight: Double) -> Double {
      residual * residual / (weight + 0.1)
    }
    var best: (gain: Double, feature: Int, bound: Double)?
    for feature in rows[0].values.indices where depth > 0 {
      let sorted = rows.sorted { $0.values[feature] < $1.values[feature] }
      var low = (residual: 0.0, weight: 0.0)
      for (row, next) in zip(sorted, sorted.dropFirst()) {
        low = (low.residual + row.residual, low.weight + row.weight)
        let (value, above) = (row.values[feature], next.values[feature])
        let gain =
          fit(low.residual, low.weight) + fit(residual - low.residual, weight - low.weight)
          - fit(residual, weight)
        // The mean of two neighbouring numbers can round to the lower.
        if value < above && gain > best?.gain ?? leastGain {
          best = (gain, feature, max(value.nextUp, (value + above) / 2))
        }
      }
    }
    guard let (_, feature, bound) = best else { return .leaf(residual / (weight + 1)) }
    return .split(
      feature: feature, below: bound,
      grow(rows.filter { $0.values[feature] < bound }, depth: depth - 1),
      grow(rows.filter { $0.values[feature] >= bound }, depth: depth - 1))
  }
}
