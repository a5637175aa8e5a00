import CofferModel
import CofferSystem

/// What each column of a table holds, going by its heading and by what the person said.
struct CSVColumns {
  enum Role: String, CaseIterable {
    case title, username, password, url, notes, otp, folder, tags, favorite, type, created, modified

    /// The headings that programs and people give it, the surest first.
    fileprivate var headings: String {
      switch self {
      case .title:
        "title itemname name accountname account entry service label sitename site titel titre nom título nombre"
      case .username:
        "username loginusername loginname login user userid benutzername benutzer identifiant utilisateur usuario email emailaddress account"
      case .password:
        "password loginpassword passwordtext pass passwd pwd pw passwort kennwort motdepasse contraseña senha wachtwoord"
      case .url:
        "url loginuri loginurl urls uri website websiteurl websiteaddress webaddress link hostname site webseite"
      case .notes: "notes note extra comments comment notesplain memo description notizen notas"
      case .otp: "otp totp logintotp otpauth otpurl otpsecret totpsecret onetimepassword 2fa"
      case .folder: "folder grouping group category vault collections ordner gruppe"
      case .tags: "tags tag labels"
      case .favorite: "favorite favourite fav"
      case .type: "type"
      case .created: "created createtime timecreated createdat creationtime createddate"
      case .modified: "modified lastmodified modifytime timepasswordchanged updatedat modifieddate"
      }
    }
  }

  /// A program whose tables need more than their headings say.
  enum Dialect {
    case plain, bitwarden, coffer, keePass1, keePassXC, lastPass, proton
    case dashlaneCards, dashlaneIDs, dashlanePeople
  }

  private static let ranked = Role.allCases.map { ($0, words($0.headings)) }
  private static let known = Set(ranked.flatMap(\.1))
  private static let marks: KeyValuePairs<Dialect, String> = [
    .coffer: "moreurls fields", .bitwarden: "loginuri", .keePass1: "account loginname website",
    .keePassXC: "group title username password url notes", .lastPass: "grouping extra",
    .proton: "vault createtime", .dashlaneCards: "ccnumber expirationmonth",
    .dashlaneIDs: "number placeofissue", .dashlanePeople: "firstname itemname",
  ]

  let headings: [String]
  let slugs: [String]
  let dialect: Dialect
  /// Nil for a column that fills no field of its own.
  private(set) var roles: [Role?]
  /// What a column's field is called, if it has no role.
  private(set) var labels: [String]
  /// Whether the person named a column by its heading.
  private(set) var isNamed = false
  /// The first column that the person named and that is not there.
  private(set) var missing: String?

  init(_ headings: [String], mapping: [(field: String, column: String)]) {
    let slugs = headings.map(\.slug)
    (self.headings, self.slugs) = (headings, slugs)
    dialect = Self.marks.first { words($0.value).allSatisfy(slugs.contains) }?.key ?? .plain
    roles = headings.map { _ in nil }
    labels = headings.enumerated().map { $1.trimmed.nonEmpty ?? "column \($0 + 1)" }
    var free = Set(headings.indices)
    for (field, column) in mapping {
      let named = headings.firstIndex { $0.trimmed.lowercased() == column.trimmed.lowercased() }
      guard let index = named ?? UInt16(column).map({ Int($0) - 1 }), slugs.indices.contains(index)
      else {
        missing = missing ?? column
        continue
      }
      isNamed = isNamed || named != nil
      (roles[index], labels[index]) = (Self.ranked.first { $1.contains(field.slug) }?.0, field)
      free.remove(index)
    }
    // Of a person, these are the form of address, the name on a document, and a mail address.
    let literal: [Dialect: Set<String>] = [
      .dashlanePeople: ["title", "email"], .dashlaneIDs: ["name"],
    ]
    free = free.filter { literal[dialect]?.contains(slugs[$0]) != true }
    for (role, names) in Self.ranked where !roles.contains(role) {
      let found = names.lazy.compactMap { name in free.filter { slugs[$0] == name }.min() }.first
      guard let found else { continue }
      roles[found] = role
      free.remove(found)
    }
  }

  /// How many of the headings mean something.
  var score: Int { slugs.count(where: Self.known.contains) }

  /// Whether a cell is an address or a long number, which a record has and no heading is.
  private var hasValues: Bool {
    headings.contains { $0.contains("://") || $0.count >= 6 && $0.allSatisfy(\.isNumber) }
  }

  /// Whether the headings alone show that this is a table of secrets.
  var isRecognized: Bool {
    guard !hasValues else { return false }
    let holdsSecrets = roles.contains(.password) || roles.contains(.otp)
    let isNotes = slugs.starts(with: ["title", "note"])
    return dialect != .plain || isNotes || (holdsSecrets && score >= 2)
  }
}
