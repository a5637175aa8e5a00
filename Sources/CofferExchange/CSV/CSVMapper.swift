import CofferCredentials
import CofferModel
import CofferSystem

/// Makes a record of each row of a table.
struct CSVMapper {
  /// A program's own bookkeeping, which differs from one export to the next.
  private static let ignored: Set = ["guid", "timelastused", "icon", "reprompt"]
  private static let types: [String: ItemType] = [
    "login": .login, "password": .login, "note": .note, "securenote": .note, "card": .card,
    "creditcard": .card, "paymentcard": .card, "identity": .identity, "sshkey": .ssh,
  ]

  private let columns: CSVColumns
  private let rootGroup: String?
  private let typeColumn: Int?
  private let usualType: ItemType
  /// Whether it is Coffer's table for spreadsheets, with an apostrophe before each would-be formula.
  private let isGuarded: Bool

  init(_ columns: CSVColumns, rootGroup: String?) {
    (self.columns, self.rootGroup) = (columns, rootGroup)
    typeColumn = columns.roles.firstIndex(of: .type)
    isGuarded = columns.dialect == .coffer && columns.slugs.contains("passwordtext")
    let isNotes = ![.password, .otp, .username, .url].contains(where: columns.roles.contains)
    let isPeople = [.dashlaneIDs, .dashlanePeople].contains(columns.dialect)
    usualType = isPeople ? .identity : isNotes ? .note : .login
  }

  func record(_ row: [String]) -> ImportedRecord {
    let cells =
      isGuarded ? row.map { $0.utf8.first == 39 ? String($0.unicodeScalars.dropFirst()) : $0 } : row
    let kind = typeColumn.flatMap { cells.dropFirst($0).first }
    let named = kind.flatMap { ItemType(exported: $0) ?? Self.types[$0.slug] }
    var record = ImportedRecord(named == .file ? .note : named ?? usualType)
    var (others, notes) = ([Int](), "")
    for (index, cell) in zip(columns.roles.indices, cells) where !cell.isEmpty {
      switch columns.roles[index] {
      case .title: record.title = cell
      case .username: record.setUsername(cell)
      case .password: record.set("password", cell)
      case .url: record.urls += urls(in: cell)
      case .notes: notes += notes.isEmpty ? cell : "\n" + cell
      case .otp: record.setCode(cell)
      case .folder: place(&record, in: cell)
      case .tags:
        record.tags +=
          columns.dialect == .coffer
          ? cell.lines : cell.split { ",;\n\r\n".contains($0) }.map(String.init)
      case .favorite: record.isFavorite = cell.meansYes
      case .type: if named == nil { record.add("kind", cell) }
      case .created, .modified:
        guard let date = Instant(exported: cell.trimmed) else {
          others.append(index)
          continue
        }
        if columns.roles[index] == .created {
          record.created = date
        } else {
          record.modified = date
        }
      case nil: others.append(index)
      }
    }
    read(notes, into: &record)
    if !others.isEmpty { read(others, of: cells, into: &record) }
    if record.title.isEmpty && record.type == .identity {
      record.title = [record["name"], kind].compactMap { $0 }.joined(separator: " ")
    }
    return record
  }

  private func urls(in cell: String) -> [String] {
    guard columns.dialect == .bitwarden || columns.dialect == .proton else {
      return cell.utf8.contains { $0 == 10 || $0 == 13 } ? cell.lines : [cell]
    }
    // Commas part the addresses, but may also stand in one.
    return cell.split(separator: ",", omittingEmptySubsequences: false).reduce(into: []) {
      urls, part in
      let isAddress =
        part.contains("://")
        || part.prefix { $0 != "/" }.split(separator: ".").dropFirst().last?.first?.isLetter == true
      if urls.isEmpty || isAddress {
        urls.append(String(part))
      } else {
        urls[urls.count - 1] += "," + part
      }
    }
  }

  private func place(_ record: inout ImportedRecord, in path: String) {
    switch columns.dialect {
    case .coffer: record.folder = ItemPath(path).names.map(\.text)
    case .lastPass: record.folder = path == "(none)" ? [] : path.folderNames(separator: "\\")
    case .proton: record.folder = [path]
    case .keePassXC:
      record.folder = Array(path.folderNames().dropFirst(rootGroup == nil ? 0 : 1))
      if record.folder.first == "Recycle Bin" { (record.folder, record.isTrashed) = ([], true) }
    default: record.folder = path.folderNames()
    }
  }

  /// Some programs write whole records into the notes.
  private func read(_ notes: String, into record: inout ImportedRecord) {
    if columns.dialect == .lastPass {
      record.readLastPass(notes: notes)
    } else if columns.dialect == .proton, record.type == .card || record.type == .identity,
      let content = try? JSON(parsing: Array(notes.utf8)), content.isObject
    {
      record.read(protonContent: content)
    } else {
      record.set("notes", notes)
    }
  }

  private func read(_ others: [Int], of cells: [String], into record: inout ImportedRecord) {
    var values: [Labelled] = []
    for index in others where !Self.ignored.contains(columns.slugs[index]) {
      let cell = cells[index]
      switch (columns.dialect, columns.slugs[index]) {
      case (.coffer, "moreurls"): record.urls += cell.lines
      case (.coffer, "fields"): values += Self.restore(cell, into: &record)
      case (.bitwarden, "fields"): values += Self.bitwardenFields(cell)
      case (_, "autofillurls"):
        guard let list = try? JSON(parsing: Array(cell.utf8)), !list.elements.isEmpty else { break }
        record.urls = []
        record.read(protonURLs: list)
      case (_, "archived"): if cell.meansYes { record.tags.append("archived") }
      case (_, "email") where record.username.isEmpty && record.type == .login:
        record.username = cell
      default: values.append(Labelled(columns.labels[index], cell))
      }
    }
    record.put(values)
  }

  /// Sets the fields of Coffer's own table. What a person has made of them since is returned.
  private static func restore(_ cell: String, into record: inout ImportedRecord) -> [Labelled] {
    guard let fields = try? JSON(parsing: Array(cell.utf8)), fields.isObject else {
      return [Labelled("fields", cell)]
    }
    for (name, value) in fields.members { record.set(name, value.text) }
    return []
  }

  /// `name: value` on each line. A line with no name goes on with the value above it.
  private static func bitwardenFields(_ cell: String) -> [Labelled] {
    var fields: [(name: String, value: String)] = []
    for line in cell.lines {
      if let (name, value) = line.parted(by: ": ") {
        fields.append((name, value))
      } else if fields.isEmpty {
        fields.append(("field", line))
      } else {
        fields[fields.count - 1].value += "\n" + line
      }
    }
    return fields.map { Labelled($0.name, $0.value) }
  }
}

extension ImportedRecord {
  /// LastPass marks all but logins by a made-up address, and keeps their fields in the notes.
  fileprivate mutating func readLastPass(notes: String) {
    if urls == ["http://sn"] { type = .note }
    if urls == ["http://group"], let name = folder.popLast() { (type, title) = (.folder, name) }
    urls.removeAll { ["http://", "https://", "http://sn", "http://group"].contains($0) }
    guard type == .note, notes.hasPrefix("NoteType:") else { return set("notes", notes) }
    let (head, body) = notes.parted(by: "\nNotes:") ?? (notes, "")
    var fields: [(name: String, value: String)] = []
    for line in head.trimmed.lines {
      // A private key runs over several lines, and has no colon in most of them.
      if let field = line.parted(by: ":") {
        fields.append(field)
      } else {
        fields[fields.count - 1].value += "\n" + line
      }
    }
    let kind = fields.removeFirst().value
    type = ["Credit Card": .card, "Address": .identity, "SSH Key": .ssh][kind] ?? .note
    if type == .note { add("kind", kind) }
    set("notes", body)
    // A date that was left empty is written as its commas.
    put(
      fields.filter { $0.name != "Language" && $0.value.contains { $0 != "," } }.map {
        Labelled($0.name, $0.value)
      })
  }
}

extension String {
  fileprivate var meansYes: Bool { ["1", "true", "yes", "y", "x"].contains(trimmed.lowercased()) }
}
