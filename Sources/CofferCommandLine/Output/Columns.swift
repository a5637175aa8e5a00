import CofferSystem

extension Output {
  /// Writes rows with their cells lined up. Cells are printable already, and may be styled.
  /// An empty column takes no room, unless it is the first: that indents the table.
  ///
  /// - Parameter rightAligned: The indices of the columns that hold numbers.
  package func table(_ rows: [[String]], rightAligned: Set<Int> = []) throws {
    var widths = [Int](repeating: 0, count: rows.map(\.count).max() ?? 0)
    for row in rows {
      for (index, cell) in row.enumerated() { widths[index] = max(widths[index], cell.columns) }
    }
    for row in rows {
      var text = ""
      // Padding is written only once something follows it, so no line ends in spaces.
      var owed = 0
      for (index, cell) in row.enumerated() where widths[index] > 0 || index == 0 {
        let padding = widths[index] - cell.columns
        let before = rightAligned.contains(index) ? padding : 0
        owed += before
        if !cell.isEmpty {
          text += spaces(owed) + cell
          owed = 0
        }
        owed += padding - before + 2
      }
      try line(text)
    }
  }
}

extension String {
  /// How many columns of a terminal the text takes. The codes of ``Style`` take none.
  package var columns: Int {
    var total = 0
    var isInCode = false
    for scalar in unicodeScalars {
      if isInCode || scalar == "\u{1b}" {
        isInCode = scalar != "m"
      } else {
        total += scalar.columns
      }
    }
    return total
  }

  /// The text as lines of at most `width` columns, broken at spaces.
  package func wrapped(to width: Int) -> [String] {
    var lines: [String] = []
    for word in split(separator: " ").map(String.init) {
      if let last = lines.last, last.columns + 1 + word.columns <= width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(word)
      }
    }
    return lines
  }

  /// The text, which has no style, cut to end in `…` if it takes more than `width` columns.
  package func fitted(to width: Int) -> String {
    if columns <= width { return self }
    var room = width - 1
    let kept = prefix {
      room -= String($0).columns
      return room >= 0
    }
    return width > 0 ? kept + "…" : ""
  }
}

func spaces(_ count: Int) -> String { String(repeating: " ", count: max(0, count)) }
