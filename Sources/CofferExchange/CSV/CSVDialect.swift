import CofferModel
import CofferSystem

/// A program whose tables need more than their headings say.
enum CSVDialect {
  case plain, bitwarden, blur, buttercup, chromium, coffer, gorilla, keePass1, keePassXC, lastPass
  case myki, netwrix, nordPass, onePassword7, passwordSafe, passwordXP, proton, roboForm, zoho
  case dashlaneCards, dashlaneIDs, dashlanePeople

  /// How a column is to be read.
  enum Heading {
    /// As if it had that heading.
    case column(String)
    /// As a field of that name, even if the name is one of a ``ColumnRole``.
    case field(String)
    /// Not at all: it is a program's own bookkeeping.
    case ignored
  }

  /// The headings by which each is known.
  private static let marks: [(CSVDialect, [String])] = [
    (.coffer, "moreurls fields"), (.bitwarden, "loginuri name"),
    (.keePass1, "account loginname website"), (.gorilla, "uuid group title url user password"),
    (.keePassXC, "group title username password url notes"), (.lastPass, "grouping extra"),
    (.proton, "vault createtime"), (.dashlaneCards, "ccnumber expirationmonth"),
    (.dashlaneIDs, "number placeofissue"), (.dashlanePeople, "firstname itemname"),
    (.roboForm, "pwd rffields"), (.roboForm, "pwd rffieldsv2"),
    (.nordPass, "cardholdername cardnumber zipcode folder"), (.buttercup, "groupid groupparent"),
    (.zoho, "secretdata customdata"), (.zoho, "secretname secreturl"),
    (.myki, "nickname additionalinfo"), (.myki, "nickname status content"),
    (.onePassword7, "title scope uuid"), (.onePassword7, "title scope createddate"),
    (.onePassword7, "title scope autosubmit"), (.chromium, "originurl passwordvalue"),
    (.netwrix, "datatags beschreibung"),
    (.passwordSafe, "grouptitle password"), (.passwordXP, "title expireon modifiedby"),
    (.blur, "domain label password"),
  ].map { ($0, words($1)) }
  private static let bookkeeping = Set(
    words("guid uuid timelastused icon reprompt modelversion"))

  init(slugs: [String]) {
    let slugs = Set(slugs)
    self = Self.marks.first { $0.1.allSatisfy(slugs.contains) }?.0 ?? .plain
  }

  /// The headings that it leaves out after these. Zoho's first exports have none for a secret's fields.
  func implied(after headings: [String]) -> [String] {
    guard self == .zoho, headings.count(where: { !$0.isEmpty }) == 3 else { return [] }
    return ["username", "password"] + Array(repeating: "", count: 10)
  }

  func read(heading: String) -> Heading {
    switch (self, heading.slug) {
    case (_, "httprealm"): .field("realm")
    case (_, "formactionorigin"): .field("form address")
    case (_, let slug) where Self.bookkeeping.contains(slug): .ignored
    case (.plain, _): .column(heading)
    case (.buttercup, "id"), (.myki, "status"), (.zoho, "classification"): .ignored
    case (.chromium, "originurl"), (.chromium, "usernamevalue"), (.chromium, "passwordvalue"),
      (.chromium, "displayname"):
      .column(heading)
    case (.chromium, _), (.onePassword7, "autosubmit"): .ignored
    case (.onePassword7, "scope"): .field("scope")
    case (.onePassword7, "ainfo"): .ignored
    case (.onePassword7, _): Self.read(onePassword: heading)
    case (.dashlanePeople, "title"), (.myki, "title"): .field("form of address")
    case (.dashlaneIDs, "name"), (.myki, "idname"): .field("full name")
    case (.dashlaneCards, "issuingbank"): .field("bank name")
    case (.myki, let slug): Self.mykiHeadings[slug] ?? .column(heading.spaced)
    case (.netwrix, "beschreibung"), (.passwordSafe, "grouptitle"): .column("title")
    case (.netwrix, "organisationseinheit"), (.netwrix, "organisationalunit"): .column("folder")
    case (.netwrix, "informationen"): .column("notes")
    default: .column(heading.spaced)
    }
  }

  private static let mykiHeadings: [String: Heading] = [
    "cardname": .field("cardholder"), "content": .column("notes"), "authtoken": .column("otp"),
    "idnumber": .field("document number"), "idissuancedate": .field("issue date"),
    "idexpirationdate": .field("expiration date"), "idcountry": .field("country"),
    "firstaddressline": .field("address 1"), "secondaddressline": .field("address 2"),
    "number": .field("phone"), "zipcode": .field("zip"),
  ]

  /// On a Mac a field is headed `label(id)`, and on Windows `SECTION 2: LABEL`.
  private static func read(onePassword heading: String) -> Heading {
    if heading.hasSuffix(")"), let start = heading.lastIndex(of: "(") {
      return .field(String(heading[..<start]))
    }
    guard let (section, label) = heading.parted(by: ": ") else { return .column(heading) }
    return section.hasPrefix("SECTION ") ? .ignored : .field(label.lowercased())
  }

  /// The names in the path of a row's folder.
  func folderNames(in cell: String) -> [String] {
    let path = self == .coffer ? cell : cell.trimmed
    return switch self {
    case .coffer: ItemPath(path).names.map(\.text)
    case .lastPass: path == "(none)" ? [] : path.folderNames(separator: "\\")
    case .netwrix, .passwordXP: path.folderNames(separator: "\\")
    case .gorilla: path.folderNames(separator: ".")
    case .proton: [path]
    case .zoho: path.lines.flatMap { $0.folderNames() }
    default: path.folderNames()
    }
  }
}
