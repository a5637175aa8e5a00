import CofferCredentials
import CofferModel
import CofferSystem

/// What one row of a table holds. Its type can be told only once all of it has been seen.
struct TableRecord {
  /// The labels by which a row that names no type shows one, in the order in which they count.
  private static let signs: [(type: ItemType, labels: Set<String>)] = [
    (.card, "cardnumber ccnumber creditcardnumber cardholder cardholdername nameoncard cvv cvc"),
    (.passport, "passportnumber"),
    (.licence, "licensenumber licencenumber licensekey licencekey licenseclass productkey"),
    (.bank, "iban ibannumber accountnumber routingnumber bankname sortcode"),
    (.wifi, "ssid networkname"), (.ssh, "privatekey"),
    (.identity, "firstname lastname fullname address1 identitynumber"),
  ].map { ($0, Set(words($1))) }
  private static let otherLabels = Set(
    words("number pin code securitycode securityquestion securityanswer access content text"))

  static func knows(_ slug: String) -> Bool {
    otherLabels.contains(slug) || signs.contains { $0.labels.contains(slug) }
  }

  /// Whether a column of that name makes a table one of secrets.
  static func isSecretNumber(_ slug: String) -> Bool {
    signs.contains { $0.type != .identity && $0.labels.contains(slug) }
  }

  /// All that does not depend on the type.
  var record = ImportedRecord()
  /// The type that the row names.
  var type: ItemType?
  /// That of a row which neither names nor shows one.
  var usualType: ItemType?
  /// Values under the labels that a program, or a table's headings, give them.
  var values: [Labelled] = []
  /// Values that a person has added to one item, which keep their names.
  var custom: [Labelled] = []
  var notes: [String] = []

  var finished: ImportedRecord {
    var record = record
    let values = values.filter { !$0.value.isEmpty }
    let roles = values.map(Self.role)
    record.type = type ?? shownType(values, roles: roles)
    var rest: [Labelled] = []
    // A mail address is the user name only if there is no other.
    let mail = values.indices.filter { values[$0].isMail }
    for index in values.indices.filter({ !values[$0].isMail }) + mail {
      if !record.take(values[index], as: roles[index]) { rest.append(values[index]) }
    }
    record.set("notes", notes.filter { !$0.isEmpty }.joined(separator: "\n"))
    record.put(rest)
    record.put(custom: custom)
    return record
  }

  private static func role(of value: Labelled) -> ColumnRole? {
    if let role = ColumnRole(slug: value.key) { return role }
    // As in `Website 2`.
    let stem = String(value.key.prefix { !$0.isNumber })
    return ColumnRole(slug: stem) == .url && value.key.count <= stem.count + 2 ? .url : nil
  }

  private func shownType(_ values: [Labelled], roles: [ColumnRole?]) -> ItemType {
    let keys = Set((values + custom).lazy.filter { !$0.value.isEmpty }.map(\.key))
    let hasPassword = record["password"] != nil || roles.contains(.password)
    let hasURL = record.urls.contains { !$0.isEmpty } || roles.contains(.url)
    let shown = Self.signs.first { !$0.labels.isDisjoint(with: keys) }?.type
    switch shown {
    case .card? where keys.count { Self.signs[0].labels.contains($0) } > 1: return .card
    // What a browser can fill in stays a login, whatever else has been noted in it.
    case _ where hasPassword && hasURL, .identity? where hasPassword: return .login
    case let shown?: return shown
    case nil: break
    }
    if let usualType { return usualType }
    let isLogin =
      hasPassword || hasURL || !record.username.isEmpty || record["otp"] != nil
      || roles.contains(.username) || roles.contains(.otp)
    return isLogin || keys.isEmpty && notes.allSatisfy(\.isEmpty) ? .login : .note
  }
}

extension Labelled {
  fileprivate var isMail: Bool { key.hasPrefix("email") }
}

extension ImportedRecord {
  /// Takes a value that is one of a login's own, going by its label. Returns whether it was.
  fileprivate mutating func take(_ field: Labelled, as role: ColumnRole?) -> Bool {
    switch role {
    case .username where field.kind != .secret && (type == .login || !field.isMail):
      if username.isEmpty { username = field.value }
      return username == field.value
    case .password where type.ownField("password") != nil:
      if self["password"] == nil { set("password", field.value) }
      return self["password"] == field.value
    case .url where field.kind != .secret && field.value.mayBeAddress:
      urls.append(field.value)
    case .otp where type == .login: setCode(field.value)
    default: return false
    }
    return true
  }
}
