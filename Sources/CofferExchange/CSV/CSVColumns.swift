import CofferModel
import CofferSystem

/// What each column of a table holds, going by its heading and by what the person said.
struct CSVColumns {
  struct Column {
    /// What its field is called, if it has no role.
    var label: String
    /// Of its heading, as its dialect reads that.
    var slug = ""
    var role: ColumnRole?
    var isIgnored = false
    /// Whether the person has said what it is.
    var isMapped = false

    /// Whether nothing says what it holds.
    var isUnknown: Bool { role == nil && !isIgnored && !isMapped && !label.isKnownLabel }
  }

  /// The headings that mean the title only in the first column of a table that has no other.
  private static let leading = Set(
    words("description beschreibung descripción company organization firma provider bank"))

  /// As the file has them.
  let headings: [String]
  let dialect: CSVDialect
  var all: [Column] = []
  /// Whether the person named a column by its heading.
  private(set) var isNamed = false
  /// The first column that the person named and that is not there.
  private(set) var missing: String?

  init(_ headings: [String], mapping: [(field: String, column: String)] = []) {
    self.headings = headings
    dialect = CSVDialect(slugs: headings.map(\.slug))
    let implied = dialect.implied(after: headings)
    var free: Set<Int> = []
    for (index, heading) in (implied.isEmpty ? headings : headings.prefix(3) + implied).enumerated()
    {
      switch dialect.read(heading: heading.trimmed) {
      case .column(let name):
        all.append(Column(label: name.nonEmpty ?? "column \(index + 1)", slug: name.slug))
        free.insert(index)
      case .field(let name): all.append(Column(label: name, slug: name.slug))
      case .ignored: all.append(Column(label: heading, slug: heading.slug, isIgnored: true))
      }
    }
    for (field, column) in mapping {
      // A number is never a heading, since any record may have it in a cell.
      let number = UInt16(column.trimmed).map { Int($0) - 1 }
      let named =
        number != nil
        ? nil
        : headings.firstIndex { $0.trimmed.lowercased() == column.trimmed.lowercased() }
          ?? headings.firstIndex { $0.slug == column }
      guard let index = number ?? named, all.indices.contains(index) else {
        missing = missing ?? column
        continue
      }
      isNamed = isNamed || named != nil
      all[index] = Column(label: field, role: ColumnRole(mapped: field), isMapped: true)
      free.remove(index)
    }
    assignRoles(among: free)
  }

  /// Each role goes to the column with its surest heading. Notes may fill several.
  private mutating func assignRoles(among free: Set<Int>) {
    var bySlug = Dictionary(grouping: free.sorted()) { all[$0].slug }
    for (role, names) in ColumnRole.ranked where !has(role) {
      for name in names {
        guard let index = bySlug[name]?.first else { continue }
        bySlug[name]?.removeFirst()
        all[index].role = role
        if role != .notes { break }
      }
    }
    // Beside no user name, these may be a wallet's or a key's.
    if !has(.password), has(.username),
      let index = (bySlug["passphrase"] ?? bySlug["passcode"])?.first
    {
      all[index].role = .password
    }
    if !has(.title), has(.password), free.contains(0), Self.leading.contains(all[0].slug) {
      all[0].role = .title
    }
  }

  func index(of role: ColumnRole) -> Int? { all.firstIndex { $0.role == role } }

  func has(_ role: ColumnRole) -> Bool { index(of: role) != nil }

  func index(headed slug: String) -> Int? { all.firstIndex { $0.slug == slug } }

  /// How many roles its columns fill.
  var score: Int { Set(all.compactMap(\.role)).count }
}
