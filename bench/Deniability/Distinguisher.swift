import Glibc

/// Gradient-boosted decision trees that guess from the evidence whether there is a hidden vault.
///
/// It starts from the odds that the count of blocks gives, and learns where to depart from them.
struct Distinguisher {
  /// One number for each store.
  struct Feature {
    let name: String
    let values: [Double]
    /// The stores, by rising value.
    let order: [Int]

    init(name: String, values: [Double]) {
      (self.name, self.values) = (name, values)
      order = values.indices.sorted { values[$0] < values[$1] }
    }
  }

  struct Examples {
    let features: [Feature]
    /// The logarithm of the odds that the count alone gives each store.
    let odds: [Double]
    let truths: [Bool]
  }

  private indirect enum Tree {
    case leaf(Double)
    case split(Feature, below: Double, Tree, Tree)

    var features: [String] {
      guard case .split(let feature, _, let low, let high) = self else { return [] }
      return [feature.name] + low.features + high.features
    }

    func vote(on store: Int) -> Double {
      switch self {
      case .leaf(let vote): vote
      case .split(let feature, let bound, let low, let high):
        (feature.values[store] < bound ? low : high).vote(on: store)
      }
    }
  }

  /// What some stores add up to. Those that are left out have a weight of zero.
  private typealias Error = (residual: Double, weight: Double)

  /// A split's gain is chi-squared with one degree of freedom, and the best of all those tried
  /// seldom reaches this by chance. A lower bar would fit noise, and so weaken the distinguisher.
  private static let leastGain = 21.0

  private let examples: Examples
  private var trees: [Tree] = []

  /// The features that it splits on, each once, in the order in which it took them up.
  var clues: [String] {
    trees.flatMap(\.features).reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  init(learningFrom examples: Examples, where isSeen: (Int) -> Bool = { _ in true }) {
    self.examples = examples
    while trees.count < 40 {
      let errors = examples.truths.enumerated().map { store, truth -> Error in
        let belief = 1 / (1 + exp(-odds(store)))
        return isSeen(store) ? ((truth ? 1 : 0) - belief, belief * (1 - belief)) : (0, 0)
      }
      let tree = grow(errors, depth: 3)
      // With no split it is still of use if the count's odds are wrong for all stores alike.
      if case .leaf = tree, Self.fit(Self.sum(errors)) < Self.leastGain { break }
      trees.append(tree)
    }
  }

  /// The share of right guesses in five-fold cross-validation: each store is judged once, by a
  /// distinguisher that has not seen it. Each fold has as many of one kind as of the other.
  static func accuracy(on examples: Examples) -> Double {
    let stores = examples.truths.indices
    var folds = [Int](repeating: 0, count: stores.count)
    for kind in [false, true] {
      for (turn, store) in stores.filter({ examples.truths[$0] == kind }).enumerated() {
        folds[store] = turn % 5
      }
    }
    let right = (0..<5).map { fold in
      let trained = Self(learningFrom: examples) { folds[$0] != fold }
      return stores.count { folds[$0] == fold && (trained.odds($0) > 0) == examples.truths[$0] }
    }
    return Double(right.reduce(0, +)) / Double(stores.count)
  }

  private func odds(_ store: Int) -> Double {
    trees.reduce(examples.odds[store]) { $0 + $1.vote(on: store) }
  }

  private static func sum(_ errors: [Error]) -> Error {
    errors.reduce((0, 0)) { ($0.0 + $1.residual, $0.1 + $1.weight) }
  }

  private static func fit(_ error: Error) -> Double {
    error.residual * error.residual / (error.weight + 0.1)
  }

  private func grow(_ errors: [Error], depth: Int) -> Tree {
    let all = Self.sum(errors)
    var best: (gain: Double, feature: Feature, bound: Double)?
    for feature in examples.features where depth > 0 {
      var (low, below): (Error, Double) = ((0, 0), .infinity)
      for store in feature.order where errors[store].weight > 0 {
        let value = feature.values[store]
        if below < value {
          let high = (all.residual - low.residual, all.weight - low.weight)
          let gain = Self.fit(low) + Self.fit(high) - Self.fit(all)
          // The mean of two neighbouring numbers can round to the lower.
          if gain > best?.gain ?? Self.leastGain {
            best = (gain, feature, max(below.nextUp, (below + value) / 2))
          }
        }
        low = (low.residual + errors[store].residual, low.weight + errors[store].weight)
        below = value
      }
    }
    guard let (_, feature, bound) = best else { return .leaf(all.residual / (all.weight + 1)) }
    let sides = [true, false].map { isLow in
      grow(
        zip(errors, feature.values).map { ($1 < bound) == isLow ? $0 : (0, 0) }, depth: depth - 1)
    }
    return .split(feature, below: bound, sides[0], sides[1])
  }
}
