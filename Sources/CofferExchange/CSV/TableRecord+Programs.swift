import CofferCredentials
import CofferModel
import CofferSystem

/// The programs that put a record's fields into one cell.
extension TableRecord {
  /// Sets the fields of Coffer's own table, unless a person has made something else of them since.
  mutating func read(cofferFields cell: String) {
    guard let fields = TableCell.json(cell), fields.isObject else {
      return custom.append(Labelled("fields", cell))
    }
    for (name, value) in fields.members {
      if name == ImportedRecord.kindsField, record.state(kinds: value.text ?? "") { continue }
      record.set(name, value.text)
    }
  }

  mutating func read(zoho cell: String) {
    for (name, value) in cell.trimmingLineEnd.labelledLines(":") {
      if name == "SecretType" {
        type = ItemType(called: value)
      } else {
        values.append(Labelled(name, value))
      }
    }
  }

  /// Each cell is a field of the form that RoboForm saved: `name,,,type,value`, or in its older
  /// exports `name:type:value`.
  mutating func read(roboForm cells: ArraySlice<String>) throws(RowFlaw) {
    for cell in cells where !cell.isEmpty {
      guard let (name, type, value) = Self.formField(cell) else { throw .tooLong }
      let label = name == "-no-name-" ? "" : name.hasSuffix("$") ? String(name.dropLast()) : name
      if name == "TOTP KEY$" {
        record.setCode(value)
      } else if name == "Password$" && record["password"] == nil {
        record.set("password", value)
      } else if name == "User ID$" {
        record.setUsername(value)
      } else if value != record.username && value != record["password"] {
        custom.append(Labelled(label, value, kind: type == "pwd" ? .secret : .text))
      }
    }
  }

  private static func formField(_ cell: String) -> (name: String, type: String, value: String)? {
    let old = cell.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
    if old.count == 3, ["txt", "pwd"].contains(old[1]) {
      return ("\(old[0])", "\(old[1])", "\(old[2])")
    }
    var reader = CSVReader(Array(cell.utf8))
    if let row = reader.next(), row.flaw == nil, row.cells.count == 5, reader.peek == nil {
      return (row.cells[0], row.cells[3], row.cells[4])
    }
    let new = cell.split(separator: ",", maxSplits: 4, omittingEmptySubsequences: false)
    if new.count == 5 { return ("\(new[0])", "\(new[3])", "\(new[4])") }
    // A choice or a tick, whose parts come in another order, is kept whole.
    return old.count == 3 ? ("\(old[0])", "pwd", "\(old[1]):\(old[2])") : nil
  }

  /// LastPass marks all but logins by a made-up address, and keeps their fields in the notes.
  mutating func readLastPassNotes() {
    type = record.urls == ["http://sn"] ? .note : .login
    record.urls.removeAll { ["http://", "https://", "http://sn", "http://group"].contains($0) }
    guard type == .note, let text = notes.first, text.hasPrefix("NoteType:") else { return }
    let (head, body) = text.parted(by: "\nNotes:") ?? (text, "")
    var fields = head.trimmingLineEnd.labelledLines(":")
    let kind = fields.removeFirst().value
    notes[0] = body
    // A server, a database and a mail account have a password, and are told by that.
    type = kind == "Address" ? .identity : ItemType(called: kind)
    if type == nil && !kind.hasPrefix("Custom_") { custom.append(Labelled("kind", kind)) }
    // A date that was left empty is written as its commas.
    for (name, value) in fields where name != "Language" && value.contains(where: { $0 != "," }) {
      let label = Self.lastPassLabels[[kind, name]] ?? name
      values.append(Labelled(label, Self.plain(lastPass: value, called: name)))
    }
  }

  /// By the type of note and the label, those that would mean something else here.
  private static let lastPassLabels: [[String]: String] = [
    ["Address", "Title"]: "form of address", ["Address", "Email Address"]: "email",
    ["Passport", "Type"]: "kind", ["Database", "Type"]: "database type",
    ["Wi-Fi Password", "Authentication"]: "security",
  ]

  /// A phone number comes as JSON, and a month as `May,2031`.
  private static func plain(lastPass value: String, called name: String) -> String {
    if FieldKind(called: name) == .phone, let phone = TableCell.json(value),
      let number = phone["num"].text
    {
      return number + (phone["ext"].text?.nonEmpty.map { " ext. " + $0 } ?? "")
    }
    let parts = value.split(separator: ",")
    guard name.hasSuffix("Date"), parts.count == 2, parts[0].allSatisfy(\.isLetter),
      let day = "1 \(parts[0]) \(parts[1])".asDay
    else { return value }
    return "\(day.dropFirst(5).prefix(2))/\(day.prefix(4))"
  }
}

extension ImportedRecord {
  /// Those after the first. If the first has marks, it is listed here too, with them.
  mutating func read(cofferURLs more: [String]) {
    if urls == more.prefix(1).map({ RuledURL($0).address }) { urls = [] }
    urls += more
  }

  /// RoboForm offers a login by a second address, which is mostly on the same host.
  mutating func read(roboFormMatch url: String) {
    guard !urls.contains(where: { WebAddress($0)?.origin == WebAddress(url)?.origin }) else {
      return
    }
    add(url: url, url.contains("*") ? .wildcards : .host)
  }
}

extension String {
  /// Without the line ends after its last line. A value's own spaces stay.
  var trimmingLineEnd: String {
    String(dropLast(reversed().prefix(while: \.isNewline).count))
  }
}
