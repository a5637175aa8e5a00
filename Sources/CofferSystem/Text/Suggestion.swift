/// The candidates that `typed` is most likely a slip for, best first. Empty if none is close.
package func suggestions(for typed: String, among candidates: some Sequence<String>) -> [String] {
  let word = typed.utf8.folded
  guard !word.isEmpty, word.count <= 200 else { return [] }
  let allowed = word.count <= 4 ? 1 : 2
  var best = (distance: allowed, candidates: [String]())
  for candidate in candidates {
    let other = candidate.utf8.folded
    guard abs(other.count - word.count) <= best.distance else { continue }
    let distance = editDistance(word, other)
    if distance < best.distance { best = (distance, []) }
    if distance == best.distance { best.candidates.append(candidate) }
  }
  return best.candidates
}

/// How many insertions, deletions, changes and swaps of neighbours turn `a` into `b`.
private func editDistance(_ a: [UInt8], _ b: [UInt8]) -> Int {
  var (older, old) = ([Int](), Array(0...b.count))
  for i in a.indices {
    var row = [i + 1]
    for j in b.indices {
      var cost = min(old[j + 1] + 1, row[j] + 1, old[j] + (a[i] == b[j] ? 0 : 1))
      if i > 0, j > 0, a[i] == b[j - 1], a[i - 1] == b[j] { cost = min(cost, older[j - 1] + 1) }
      row.append(cost)
    }
    (older, old) = (old, row)
  }
  return old[b.count]
}

extension [String] {
  /// `a`, `a or b`, `a, b or c`.
  package var alternatives: String {
    guard let last, count > 1 else { return joined() }
    return dropLast().joined(separator: ", ") + " or " + last
  }
}
