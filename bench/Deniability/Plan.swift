import CofferSystem

/// What a run is asked to do.
struct Plan {
  static let usage = """
    Usage: deniability [--seed N] [--stores N] [--tables FOLDER] [PART...]
    The stores of a cell are a multiple of 20, and are made in $TMPDIR. By default it runs every part:
    \(parts.joined(separator: ", ")).

    """
  private static let parts = Cell.all.map(\.name) + ["leaks"]

  var seed = 1
  var stores = 1000
  /// Where the features of each cell's stores are written.
  var tables: FilePath?
  private var chosen: [String] = []

  init?(arguments: [String]) {
    var words = arguments[...]
    while let word = words.popFirst() {
      if Self.parts.contains(word) {
        chosen.append(word)
        continue
      }
      guard let value = words.popFirst() else { return nil }
      switch (word, Int(value)) {
      case ("--seed", let number?): seed = number
      case ("--stores", let count?) where count > 0 && count % 20 == 0: stores = count
      case ("--tables", _): tables = FilePath(value)
      default: return nil
      }
    }
  }

  func includes(_ part: String) -> Bool { chosen.isEmpty || chosen.contains(part) }
}
