import CofferModel
import CofferSystem

/// What the columns of a table seem to be. It is a guess, so it is put to a person and never acted on.
struct MappingAdvice {
  private let survey: ColumnSurvey
  /// Nil if the first row is plainly a record.
  private let headings: CSVColumns?
  /// Whether that row has too few known words to be sure that it is no record.
  private let mayBeRecord: Bool
  private var roles: [Int: ColumnRole] = [:]

  /// Nil unless the rows look like logins.
  init?(_ rows: [[String]], width: Int) {
    let (first, below) = (CSVColumns(rows[0]), Array(rows.dropFirst()))
    let isWords = rows[0].allSatisfy { $0.isEmpty || $0.isLikeName && !$0.mayBeAddress }
    // `Router,admin,password,login` has two known words, and is a record.
    let labels = rows[0].count {
      $0.isKnownLabel || Self.speaksOfPassword($0) || Self.speaksOfOtherSecret($0)
    }
    let isLabelled =
      first.score >= 2 && (first.score >= 3 || 2 * labels > rows[0].count { !$0.isEmpty })
    // `Wifi,,,swordfish` is words above addresses too, but leaves columns without a name.
    let namesAll = ColumnSurvey(below, width: width).usedColumns.allSatisfy {
      $0 < rows[0].count && !rows[0][$0].isEmpty
    }
    let mayBeHeadings =
      (isWords && (isLabelled || namesAll) || HeadingEvidence(first) == .doubtful)
      && (isLabelled && !first.isEchoed(in: below) || first.standsAbove(addressesIn: below))
    (headings, mayBeRecord) = (mayBeHeadings ? first : nil, mayBeHeadings && !isLabelled)
    survey = ColumnSurvey(mayBeHeadings ? below : rows, width: max(width, first.all.count))
    for (index, column) in (headings?.all ?? []).enumerated() { roles[index] = column.role }

    give(.url, to: best(\.isWebAddress) ?? free.last { survey.mostly($0, \.isPlainlyAddress) })
    give(.otp, to: best(\.isCodeSecret))
    give(.username, to: best(\.isMailAddress))
    guard !roles.isEmpty || best(\.isLikePassword) != nil else { return nil }
    let afterUsername = free.first { $0 > column(of: .username) ?? (column(of: .url) == 1 ? 2 : 1) }
    give(.password, to: free.first { Self.speaksOfPassword(heading(of: $0)) })
    give(.password, to: best(\.isLikePassword) ?? afterUsername)
    guard let password = column(of: .password) else { return nil }
    if free.count(where: { $0 < password }) > 1 || column(of: .url) == 0
      || column(of: .title) != nil
    {
      give(
        .username,
        to: free.last { $0 < password && !survey.mostly($0) { Int($0) != nil && $0.count < 4 } })
    }
    give(.title, to: free.last { $0 < password } ?? free.first(where: survey.isFull))
    give(.notes, to: free.first { $0 > password && survey.mostly($0) { $0.contains(" ") } })
  }

  var message: Message {
    // For the first row to count as headings, one column has to be named by its heading.
    let named = roles.keys.sorted().first { quotableHeading(of: $0) != nil }
    let pairs = roles.sorted { $0.key < $1.key }.map { index, role in
      "\(role.rawValue)=\((index == named ? quotableHeading(of: index) : nil) ?? "\(index + 1)")"
    }
    let cause =
      headings == nil
      ? "It has no headings that Coffer knows" : "Coffer does not know enough of its headings"
    let doubt = "so nothing was imported. Check this guess at its columns against the file."
    let firstRow =
      mayBeRecord
      ? " It takes the first row for headings, which are not imported. If that row is a record, give every column by its number."
      : ""
    return Message(.mappingNeeded(cause: "\(cause), \(doubt)\(firstRow)", mapping: pairs))
  }

  /// One that can be no secret: a known word, or the one above the addresses.
  private func quotableHeading(of index: Int) -> String? {
    guard let headings, index < headings.headings.count, roles[index] != .password,
      headings.all[index].role != nil || roles[index] == .url
    else { return nil }
    return headings.headings[index].slug.nonEmpty
  }

  private var free: [Int] {
    survey.usedColumns.filter { roles[$0] == nil && !Self.speaksOfOtherSecret(heading(of: $0)) }
  }

  private func heading(of index: Int) -> String { headings?.headings.dropFirst(index).first ?? "" }

  private static func speaksOfPassword(_ heading: String) -> Bool {
    ["passphrase", "passcode", "password", "secret", "pin"].contains(heading.slug)
  }

  /// Such a column stays a field of its own, however much it looks like a password.
  private static func speaksOfOtherSecret(_ heading: String) -> Bool {
    words("recovery backup apikey token licen").contains(where: heading.slug.contains)
  }

  private func column(of role: ColumnRole) -> Int? { roles.first { $0.value == role }?.key }

  private mutating func give(_ role: ColumnRole, to index: Int?) {
    if let index, column(of: role) == nil { roles[index] = role }
  }

  /// Of two that look alike it is the later, since user names stand before passwords.
  private func best(_ test: (String) -> Bool) -> Int? {
    free.reversed().filter { survey.mostly($0, test) }
      .max { survey.share($0, test) < survey.share($1, test) }
  }
}
