import CofferCatalog
import CofferCrypto
import CofferLedger

/// What the folders above each item add to a search.
struct FolderScores: Sendable {
  struct Scores {
    var words: Query.Mask = 0
    /// For each word of the query. Empty if there are none to give.
    var points: [Int] = []
  }

  /// The words that any folder has.
  private(set) var anyWord: Query.Mask = 0
  /// Of the folders whose own titles have a word.
  private var own: [Identifier: Scores] = [:]
  private let tree: Tree

  /// - Parameter titles: Of all folders, folded.
  init(for query: Query, forgiving: Bool, titles: [Identifier: [UInt8]], in tree: Tree) {
    self.tree = tree
    for (number, word) in query.words.enumerated() {
      for (id, title) in titles {
        guard let fit = word.fit(in: title[...]) ?? (forgiving ? word.nearFit(in: title[...]) : nil)
        else { continue }
        var scores = own[id] ?? Scores(points: query.words.map { _ in 0 })
        scores.points[number] = Score.of(fit, in: .label)
        scores.words |= 1 << number
        (own[id], anyWord) = (scores, anyWord | 1 << number)
      }
    }
  }

  func scores(above entry: Entry) -> Scores {
    guard !own.isEmpty else { return Scores() }
    return tree.ancestors(of: entry).reduce(Scores()) { all, folder in
      guard let one = own[folder.id] else { return all }
      return all.words == 0
        ? one : Scores(words: all.words | one.words, points: zip(all.points, one.points).map(max))
    }
  }
}
