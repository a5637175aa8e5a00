/// All that the distinguisher makes of one device, as numbers. Those that it lacks are left out.
struct Evidence {
  static let count = "unexplained blocks: count"

  private(set) var features: [String: Double] = [:]

  subscript(name: String) -> Double? { features[name] }

  init(of survey: Survey, _ insight: Insight) {
    let kinds = Dictionary(grouping: survey.entries) { entry in
      guard entry.isBlock else { return entry.isSpare ? "spares" : entry.pattern }
      return insight.known.contains(entry.name) ? "shown blocks" : "unexplained blocks"
    }
    let unexplained = kinds["unexplained blocks"] ?? []
    let (shown, spares) = (kinds["shown blocks"] ?? [], kinds["spares"] ?? [])

    note("items", insight.items)
    note("faults that verify finds", insight.faults)
    note("entries", survey.entries.count)
    note("blocks and spares", unexplained.count + shown.count + spares.count)
    note("unexplained blocks and spares", unexplained.count + spares.count)
    for modulus in [2, 4] {
      note("unexplained blocks modulo \(modulus)", unexplained.count % modulus)
    }
    noteRanges(of: kinds, lastChange: insight.lastChange)
    noteOrder(of: unexplained, spares: spares, shown: shown)
    noteFolders(of: kinds)
    notePlacement(of: unexplained, among: survey.entries, shown: shown)
    noteContent(of: unexplained, "unexplained blocks")
    noteContent(of: spares, "spares")
    noteRepeats(in: unexplained + spares + shown)
  }

  mutating func note(_ name: String, _ value: Int) { features[name] = Double(value) }
  mutating func note(_ name: String, _ value: Double?) { features[name] = value }
}
