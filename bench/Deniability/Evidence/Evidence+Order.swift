/// Whether some blocks stand apart when they are lined up by a time, an inode number or an address.
extension Evidence {
  private static let orders: [Entry.Attribute] = [.birth, .change, .inode, .address]

  /// A number, and whether it is that of an unexplained block.
  private typealias Point = (value: Double, isUnexplained: Bool)

  mutating func noteOrder(of unexplained: [Entry], spares: [Entry], shown: [Entry]) {
    for attribute in Self.orders {
      for (others, name) in [(spares, "spares"), (shown, "shown blocks")] {
        let points =
          unexplained.map { ($0[attribute], true) } + others.map { ($0[attribute], false) }
        compare(points, "\(attribute) beside \(name)")
      }
    }
    // A vault's use also passes through files that end as spares, so these take in both kinds.
    let room = (unexplained.map { ($0, true) } + spares.map { ($0, false) }).shuffled()
    guard room.count > 2 else { return }
    for first in Self.orders {
      let line = room.sorted { $0.0[first] < $1.0[first] }
      let gaps = line.map { $0.0[first] }.gaps
      let widest = gaps.indices.max { gaps[$0] < gaps[$1] } ?? 0
      note("widest gap in \(first)", gaps[widest])
      note("beyond the widest gap in \(first)", gaps.count - widest)
      note("different gaps in \(first)", Set(gaps).count)
      for second in Self.orders where second != first {
        let steps = line.map { $0.0[second] }.gaps
        note("descents of \(second) by \(first)", steps.count { $0 < 0 })
        // How far each file lies from the nearer of its two neighbours in the line.
        let distances = zip([.infinity] + steps, steps + [.infinity]).map { min(abs($0), abs($1)) }
        let usual = distances.sorted()[distances.count / 2]
        note("strays in \(second) by \(first)", distances.count { $0 > 4 * usual })
        compare(Array(zip(distances, line.map(\.1))), "straying in \(second) by \(first)")
      }
    }
  }

  private mutating func compare(_ points: [Point], _ name: String) {
    // Shuffled, so that equal values favour neither side.
    let line = points.shuffled().sorted { $0.value < $1.value }.map(\.isUnexplained)
    let ranks = line.indices.filter { line[$0] }
    let (all, ours) = (Double(line.count), Double(ranks.count))
    let product = ours * (all - ours)
    guard product > 1 else { return }
    // Wilcoxon's rank sum, and Wald and Wolfowitz's runs, in standard deviations.
    let sum = Double(ranks.reduce(0, +)) - ours * (all - 1) / 2
    note("\(name): rank", sum / (product * (all + 1) / 12).squareRoot())
    let turns = Double(zip(line, line.dropFirst()).count { $0 != $1 })
    let mean = 2 * product / all
    note("\(name): runs", (turns - mean) / (mean * (mean - 1) / (all - 1)).squareRoot())
    note("\(name): before all", line.prefix { $0 }.count)
    note("\(name): after all", line.reversed().prefix { $0 }.count)
    note("\(name): longest run", line.split(separator: false).map(\.count).max() ?? 0)
  }

  /// What the order within folders shows: late arrivals, and the holes that names have left.
  mutating func noteFolders(of kinds: [String: [Entry]]) {
    for kind in ["unexplained blocks", "spares"] {
      let folders = Dictionary(grouping: kinds[kind] ?? [], by: \.folder).values
      let cookies = folders.flatMap { $0.map { $0[.cookie] }.gaps }
      note("\(kind): widest gap in cookies", cookies.max())
      let least = cookies.min()
      note("\(kind): wider gaps in cookies", cookies.count { $0 != least })
      for attribute in Self.orders {
        let steps = folders.flatMap { $0.map { $0[attribute] }.gaps }
        let descents = steps.count { $0 < 0 }
        note("\(kind): descents of \(attribute) in folders", descents)
        note("\(kind): order of \(attribute) in folders", score(descents, steps.count, 0.5))
      }
    }
  }
}
