import CofferModel
import CofferSystem

/// A field in a section of an item. 1PUX and 1PIF write the same fields in different words.
struct OnePasswordField {
  /// The others, such as `concealed` and `creditCardNumber`, are secrets.
  private static let kinds: [String: FieldKind] = inverted([
    .text: "string menu gender address cctype creditcardtype", .email: "email", .phone: "phone",
    .url: "url", .date: "date monthyear day",
  ])

  /// A word for those that a category has, and random letters for those that a person added.
  var id: String
  var title: String
  /// 1Password's word, in lower case, or `day` for a date that has been put in writing.
  let kind: String
  let value: JSON

  init(id: String?, title: String?, _ kind: String, _ value: JSON) {
    (self.id, self.kind, self.value) = (id ?? "", kind.lowercased(), value)
    // Its own titles have spaces of no width in them, which nobody could type.
    self.title = (title ?? "").replacing("\u{200b}", with: "")
  }

  /// Those of every section. One that has no title goes by its section's.
  static func all(in details: JSON, read: (JSON) -> OnePasswordField) -> [OnePasswordField] {
    details["sections"].elements.flatMap { section in
      section["fields"].elements.map { json in
        var field = read(json)
        field.title =
          field.title.trimmed.nonEmpty ?? section["title"].text?.trimmed.nonEmpty
          ?? ImportedRecord.unnamed
        return field
      }
    }
  }

  var labelled: Labelled { Labelled(id, label: title, text, kind: Self.kinds[kind] ?? .secret) }

  private var text: String? {
    switch kind {
    case "email": value.text ?? value["email_address"].text
    case "date": value.int.map { Instant(seconds: Int64($0)).day } ?? value.text
    case "monthyear": value.text.map { $0.count == 6 ? "\($0.suffix(2))/\($0.prefix(4))" : $0 }
    case "address": value.text ?? value.joining("street city state zip country", by: ", ")
    default: value.text ?? Labelled.all(in: value).map(\.value).joined(separator: "\n")
    }
  }
}

extension ItemType {
  /// Besides logins, the passwords, databases, servers, mail accounts and API credentials are
  /// something to sign in with.
  init(onePassword category: Int) {
    switch category {
    case 1, 5, 102, 110, 111, 112: self = .login
    case 2: self = .card
    case 4, 108: self = .identity
    case 100, 103, 104: self = .licence
    case 101: self = .bank
    case 106: self = .passport
    case 109: self = .wifi
    case 114: self = .ssh
    default: self = .note
    }
  }
}

extension ImportedRecord {
  /// Takes what an item holds, but for its files.
  ///
  /// - Parameter form: The fields of the page on which a login was saved.
  mutating func read(onePassword details: JSON, form: JSON, fields: [OnePasswordField]) {
    oldPasswords = details["passwordHistory"].elements.map {
      ($0["value"].text ?? "", $0["time"].date)
    }
    set("password", details["password"].text)
    set("notes", details["notesPlain"].text)
    read(onePasswordForm: form.elements)
    // A router has a password of its own beside that of its network.
    let hasNetworkPassword = fields.contains {
      $0.id == "wireless_password" && $0.value.text?.nonEmpty != nil
    }
    var rest: [Labelled] = []
    for var field in fields where field.kind != "file" {
      switch field.id {
      case "credential", "pop_password": field.id = "password"
      case "pop_username": field.id = "username"
      case "password" where hasNetworkPassword:
        (field.id, field.title) = (
          "station", field.title == field.id ? "base station password" : field.title
        )
      case let id where id.hasPrefix("smtp_") && !field.title.slug.hasPrefix("smtp"):
        field.title = "SMTP " + field.title
      case "url" where type == .login: field.title = "server URL"
      case "sshKey-privateKey", "sshKey-publicKey": field.id.removeFirst("sshKey-".count)
      case "sshKey-fingerprint", "sshKey-keyType": continue
      default: break
      }
      if field.kind == "totp" || field.id.hasPrefix("TOTP_") {
        setCode(field.value.text)
      } else if field.kind == "sshkey" {
        let key = field.value["metadata"]
        set("private-key", key["privateKey"].text ?? field.value["privateKey"].text)
        set("public-key", key["publicKey"].text)
      } else {
        rest.append(field.labelled)
      }
    }
    put(rest)
    if type == .ssh { completeSSHKey() }
  }

  private mutating func read(onePasswordForm fields: [JSON]) {
    func text(_ field: JSON) -> String? { field["value"].text }
    for field in fields {
      if field["designation"].text == "username" { setUsername(text(field)) }
      if field["designation"].text == "password" { set("password", text(field)) }
    }
    for field in fields where !["username", "password"].contains(field["designation"].text) {
      let name = field["name"].text?.nonEmpty ?? field["id"].text ?? ""
      switch field["fieldType"].text ?? field["type"].text {
      // Buttons.
      case "B", "I": break
      case "P" where self["password"] == nil: set("password", text(field))
      case "P": add(name, text(field))
      case "E" where username.isEmpty: setUsername(text(field))
      case "E": add(name, text(field), kind: .email)
      // Boxes to tick, and choices.
      case "C", "R", "S": add(name, text(field), kind: .text)
      // A page may have asked for anything.
      default: add(name, text(field), kind: FieldKind(called: name))
      }
    }
  }
}
