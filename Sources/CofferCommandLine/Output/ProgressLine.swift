import CofferSystem

/// The text of a ``ProgressBar``.
struct ProgressLine {
  private static let barWidth = 16
  /// The label is cut to this before any figure is left out.
  private static let shortestLabel = 12

  var label: String
  var total: Int?
  var done = 0

  /// As much as fits in `width`: the bar goes first, then the figures from the left.
  func text(after elapsed: Duration, width: Int) -> String {
    let rate = Double(done) / max(elapsed / .seconds(1), 0.001)
    var figures = [Human.size(done), Human.size(Int(min(rate, 1e18))) + "/s"]
    var (bar, percent) = ([String](), [String]())
    if let total, total > 0 {
      let part = min(Double(done) / Double(total), 1)
      let filled = Int(part * Double(Self.barWidth))
      bar = ["[" + String(repeating: "#", count: filled) + spaces(Self.barWidth - filled) + "]"]
      percent = [String("  \(Int(part * 100))%".suffix(4))]
      if done > 0 {
        let left = min(Double(max(total - done, 0)) / rate, 1e9)
        figures.append(Human.duration(.seconds(left.rounded(.up))) + " left")
      }
    }
    let label = label.utf8.printable
    let layouts = [bar + percent + figures] + figures.indices.map { percent + figures[$0...] }
    for layout in layouts + [percent] {
      let rest = layout.map { "  " + $0 }.joined()
      let room = width - rest.columns
      if room >= min(label.columns, Self.shortestLabel) { return label.fitted(to: room) + rest }
    }
    return label.fitted(to: width)
  }
}
