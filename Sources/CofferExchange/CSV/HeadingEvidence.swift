import CofferModel
import CofferSystem

/// How sure it is that a row is a table's headings. A record that is taken for them is lost, and its
/// password becomes the name of a field.
enum HeadingEvidence {
  case none
  /// Most of a login's headings are there, beside a cell that could be a password.
  case doubtful
  /// Some of its cells are known headings, and the others could be. The rows below must agree.
  case partial
  /// They are a known program's, or every one of them is known.
  case certain

  /// - Parameter columns: Read from the row alone, with no mapping.
  init(_ columns: CSVColumns) {
    let cells = columns.headings.map(\.trimmed).filter { !$0.isEmpty }
    let holdsSecrets =
      columns.has(.password) || columns.has(.otp)
      || columns.all.contains { TableRecord.isSecretNumber($0.slug) }
    let isNotes = columns.all.prefix(2).map(\.role) == [.title, .notes]
    if cells.count < 2 || cells.contains(where: \.isPlainlyValue) {
      self = .none
    } else if columns.dialect != .plain {
      self = .certain
    } else if !holdsSecrets && !isNotes {
      self = .none
    } else if cells.allSatisfy(\.isKnownLabel), Set(cells.map(\.slug)).count == cells.count {
      self = .certain
    } else if cells.allSatisfy(\.isLikeName) {
      self = cells.count(where: \.isKnownLabel) >= 2 ? .partial : .none
    } else {
      self = columns.score >= 3 ? .doubtful : .none
    }
  }
}

extension CSVColumns {
  /// Whether another row repeats two of the known headings in their columns. Then they are labels
  /// or values that each record has.
  func isEchoed(in rows: [[String]]) -> Bool {
    let known = headings.indices.filter { all[$0].role != nil }
    let echoes = rows.count { row in
      row != headings && known.count { $0 < row.count && row[$0] == headings[$0] } >= 2
    }
    return echoes > 0 && 2 * echoes >= rows.count
  }

  /// Whether the rows below have a column of addresses, in which this row has something else.
  func standsAbove(addressesIn rows: [[String]]) -> Bool {
    let survey = ColumnSurvey(rows, width: headings.count)
    return headings.indices.contains { !headings[$0].isEmpty && survey.mostly($0, \.isWebAddress) }
  }

  /// Whether the person has put a column to another use than these headings would.
  func isContradicted(by mapped: CSVColumns) -> Bool {
    score < 4
      && zip(all, mapped.all).contains { own, other in
        [.username, .password].contains(own.role) && own.role != other.role
      }
  }
}
