import CofferCredentials
import CofferModel
import CofferSystem

/// Makes a record of each row of a table with columns.
struct CSVMapper {
  private let columns: CSVColumns
  private var folders: RowFolders
  private let usualType: ItemType?
  /// Whether it is Coffer's table for spreadsheets, with an apostrophe before each would-be formula.
  private let isGuarded: Bool
  /// From here on, each cell of RoboForm's is a field.
  private let formFields: Int?

  private var dialect: CSVDialect { columns.dialect }

  init(_ columns: CSVColumns, folders: RowFolders) {
    (self.columns, self.folders) = (columns, folders)
    isGuarded = columns.dialect == .coffer && columns.index(headed: "passwordtext") != nil
    formFields =
      columns.dialect == .roboForm ? columns.all.firstIndex { $0.slug.hasPrefix("rffields") } : nil
    if [.dashlaneIDs, .dashlanePeople].contains(columns.dialect)
      || columns.index(headed: "documentnumber") != nil
    {
      usualType = .identity
    } else if ![.password, .username, .url].contains(where: columns.has) {
      usualType = columns.has(.otp) ? .otp : columns.dialect == .zoho ? nil : .note
    } else {
      usualType = nil
    }
  }

  /// - Returns: For a row that is a folder, a record of that type in that folder.
  mutating func record(_ row: [String]) throws(RowFlaw) -> ImportedRecord {
    let cells =
      isGuarded ? row.map { $0.utf8.first == 39 ? String($0.unicodeScalars.dropFirst()) : $0 } : row
    guard formFields != nil || cells.dropFirst(columns.all.count).allSatisfy(\.isEmpty) else {
      throw .tooLong
    }
    if let names = folders.folder(being: cells) {
      var folder = ImportedRecord(.folder)
      folder.folder = names
      return folder
    }
    var item = TableRecord(usualType: usualType)
    let filled = zip(columns.all, cells.prefix(formFields ?? .max)).filter { _, cell in
      !cell.isEmpty && (dialect != .blur || cell != "undefined")
    }
    for (column, cell) in filled {
      if let role = column.role { read(cell, as: role, of: column, into: &item) }
    }
    folders.place(&item.record, from: cells)
    for (column, cell) in filled where column.role == nil && !column.isIgnored {
      read(cell, of: column, into: &item)
    }
    if let formFields { try item.read(roboForm: cells.dropFirst(formFields)) }
    return finish(item)
  }

  private func read(
    _ cell: String, as role: ColumnRole, of column: CSVColumns.Column, into item: inout TableRecord
  ) {
    switch role {
    case .title: item.record.title = cell
    // Of a person, that is no user name.
    case .username where column.slug.hasPrefix("email"):
      item.values.append(Labelled(column.label, cell))
    case .username: item.record.setUsername(cell)
    case .password: item.record.set("password", cell)
    case .url: item.record.urls += urls(in: cell)
    case .notes: item.notes.append(cell)
    case .otp: item.record.setCode(cell)
    case .folder: break
    case .tags: item.record.tags += dialect == .coffer ? cell.lines : TableCell.tags(in: cell)
    case .favorite: item.record.isFavorite = cell.meansYes
    case .type: read(type: cell, into: &item)
    case .created, .modified:
      guard let date = Instant(exported: cell.trimmed) else {
        return item.custom.append(Labelled(column.label, cell, kind: .text))
      }
      if role == .created { item.record.created = date } else { item.record.modified = date }
    }
  }

  private func read(type name: String, into item: inout TableRecord) {
    let named = ItemType(exported: name) ?? ItemType(called: name)
    if usualType == .identity, ![.passport, .licence, .bank].contains(named) {
      item.type = .identity
    } else if let named {
      item.type = named == .file ? .note : named
    } else if dialect == .proton && name == "alias" {
      item.type = .login
    }
    let isNews = named != item.type || named == nil && !["entry", "account"].contains(name.slug)
    if isNews { item.custom.append(Labelled("kind", name)) }
  }

  /// Reads a cell of a column that has no role.
  private func read(_ cell: String, of column: CSVColumns.Column, into item: inout TableRecord) {
    let field = Labelled(column.label, cell)
    guard !column.isMapped else { return item.custom.append(field) }
    switch (dialect, column.slug) {
    case (.coffer, "moreurls"): item.record.read(cofferURLs: cell.lines)
    case (.coffer, "fields"): item.read(cofferFields: cell)
    case (.bitwarden, "fields"): item.custom += cell.labelledLines(": ").map { Labelled($0, $1) }
    case (.zoho, "secretdata"): item.read(zoho: cell)
    case (.zoho, "customdata"):
      item.custom += cell.trimmingLineEnd.labelledLines(":").map { Labelled($0, $1) }
    case (.roboForm, "matchurl"): item.record.read(roboFormMatch: cell)
    case (.buttercup, "groupid"): break
    case (.onePassword7, "scope"): if cell.slug == "never" { item.record.offerNowhere() }
    case (.dashlaneCards, "accountname") where item.record.title.isEmpty: item.record.title = cell
    case (.dashlaneCards, "accountname") where item.type == .card:
      item.values.append(Labelled("cardholder", cell))
    case (.nordPass, "zipcode") where item.type != .card:
      item.values.append(Labelled("zip", label: "zip code", cell))
    case (_, "autofillurls"):
      guard let list = TableCell.json(cell), !list.elements.isEmpty else { break }
      item.record.urls = []
      item.record.read(protonURLs: list)
    case (_, "additionalurls"): item.record.urls += TableCell.json(cell)?.texts ?? cell.lines
    case (_, "customfields"), (_, "extrafields"):
      item.custom += TableCell.fields(in: cell) ?? [field]
    case (_, "archived"): if cell.meansYes { item.record.tags.append("archived") }
    case (_, "files") where cell == "[]": break
    case (_, "username2"), (_, "username3"), (_, "secondaryusername"):
      item.record.setUsername(cell)
    case (_, "realm"), (_, "formaddress"):
      item.custom.append(Labelled(column.label, cell, kind: .text))
    default: item.values.append(field)
    }
  }

  private func finish(_ read: TableRecord) -> ImportedRecord {
    var item = read
    if dialect == .lastPass { item.readLastPassNotes() }
    // People head their own categories "Type" too, and the login of a bank is no bank account.
    if [.plain, .onePassword7].contains(dialect), let type = item.type,
      type.ownField("password") == nil, item.record["password"] != nil,
      item.values.isEmpty || !item.record.urls.isEmpty
    {
      item.type = nil
      item.custom.append(Labelled("kind", type.rawValue))
    }
    // Proton writes a whole card or identity into the notes.
    let isPacked = dialect == .proton && item.type != .login && item.type != .note
    let packed = isPacked ? item.notes.first.flatMap(TableCell.json) : nil
    if packed?.isObject == true { item.notes.removeFirst() }
    // A table with no column for addresses may name each login by its own.
    if !columns.has(.url), usualType == nil, item.record.title.isPlainlyAddress {
      item.record.urls.insert(item.record.title, at: 0)
    }
    var record = item.finished
    if let packed, packed.isObject { record.read(protonContent: packed) }
    if record.title.isEmpty, record.type != .login,
      let name = record["network"] ?? record["bank"] ?? record["brand"]
    {
      record.title = name
    } else if record.title.isEmpty, [.identity, .passport, .licence].contains(record.type) {
      let kind = record["kind"]?.spaced ?? record.type.rawValue
      let isPerson = record["name"] != nil && ["name", "identity"].contains(kind)
      record.title = [record["name"], isPerson ? nil : kind].compactMap { $0 }.joined(
        separator: " ")
    }
    return record
  }

  private func urls(in cell: String) -> [String] {
    switch dialect {
    case .bitwarden, .proton: TableCell.urls(partedByCommas: cell)
    default: cell.utf8.contains { $0 == 10 || $0 == 13 } ? cell.lines : [cell]
    }
  }
}
