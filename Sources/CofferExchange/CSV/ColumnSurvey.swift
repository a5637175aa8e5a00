import CofferModel
import CofferSystem

/// What the columns of a table hold, going by their values.
struct ColumnSurvey {
  /// How many values of a column are looked at.
  private static let depth = 40

  /// The first values of each column that are not empty.
  private var samples: [[String]]
  private var filled: [Int]
  private var rowCount = 0

  init(_ rows: some Sequence<[String]>, width: Int) {
    (samples, filled) = (Array(repeating: [], count: width), Array(repeating: 0, count: width))
    for row in rows {
      rowCount += 1
      for (index, cell) in zip(0..<width, row) where !cell.isEmpty {
        filled[index] += 1
        if filled[index] <= Self.depth { samples[index].append(cell) }
      }
    }
  }

  /// Whether more than half of a column's values are so.
  func mostly(_ index: Int, _ test: (String) -> Bool) -> Bool {
    share(index, test) > 0.5
  }

  /// Gives a role that no heading has named to the column whose values plainly are that.
  ///
  /// - Returns: A warning for each of which the heading gave no hint.
  func complete(_ columns: inout CSVColumns) -> [Message] {
    var warnings: [Message] = []
    func find(_ role: ColumnRole, _ what: String, hints: String, _ test: (Int, Bool) -> Bool) {
      guard !columns.has(role) else { return }
      for (index, column) in columns.all.enumerated() where column.role == nil {
        let isHinted = words(hints).contains(where: column.slug.contains)
        guard column.isUnknown || isHinted && !column.isIgnored && !column.isMapped,
          test(index, isHinted)
        else { continue }
        columns.all[index].role = role
        if !isHinted { warnings.append("Column \(index + 1) holds \(what), and was read so.") }
        return
      }
    }
    let labels = columns.all.map(\.label)
    find(.url, "web addresses", hints: "url uri site web link adres addr server") {
      index, isHinted in
      let speaksOfSecret = FieldKind(shown: labels[index], "") == .secret
      return !speaksOfSecret && !labels[index].slug.contains("hook")
        && mostly(index) { $0.isPlainlyAddress || isHinted && $0.mayBeAddress }
    }
    find(.otp, "setup keys for one-time codes", hints: "otp 2fa mfa factor authent") { index, _ in
      let isOther = words("recovery backup api licen").contains(where: labels[index].slug.contains)
      return !isOther && mostly(index, \.isCodeSecret)
    }
    find(.username, "mail addresses, as user names are", hints: "user login") { index, _ in
      mostly(index, \.isMailAddress)
    }
    return warnings
  }

  /// The column that holds the titles, if no heading says so. Beside an address, which can stand in
  /// for a title, only one before the passwords counts.
  func missedTitle(in columns: CSVColumns) -> Int? {
    guard !columns.has(.title) else { return nil }
    let end = columns.has(.url) ? columns.index(of: .password) ?? 0 : columns.all.count
    return (0..<end).first { index in
      columns.all[index].isUnknown && isFull(index)
        && mostly(index) { $0.contains(where: \.isLetter) }
    }
  }

  /// The share of a column's values that are so.
  func share(_ index: Int, _ test: (String) -> Bool) -> Double {
    Double(samples[index].count(where: test)) / Double(max(samples[index].count, 1))
  }

  /// Whether most rows have a value in a column.
  func isFull(_ index: Int) -> Bool { 2 * filled[index] > rowCount }

  /// Those that have any value.
  var usedColumns: [Int] { filled.indices.filter { filled[$0] > 0 } }
}
