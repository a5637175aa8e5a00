import CofferCredentials
import CofferModel
import CofferSystem

/// One record of another program, being put in Coffer's terms.
///
/// It takes whatever it is given. Empty values are dropped, and a name that a vault would refuse,
/// or that is taken, is changed until it fits.
package struct ImportedRecord {
  /// The name of a custom field that has none.
  static let unnamed = "field"
  private static let furtherCode = "another one-time code"

  package var type: ItemType
  /// If it is blank, a URL's host or the user name stands in.
  package var title: String
  package var folder: [String] = []
  package var username = ""
  package var urls: [String] = []
  package var tags: [String] = []
  package var isFavorite = false
  package var isTrashed = false
  package var created: Instant?
  package var modified: Instant?
  /// Earlier states, oldest first.
  package var history: [ImportedRecord] = []
  /// Earlier passwords, each with when it was replaced, for a program that keeps no more than that.
  package var oldPasswords: [(password: String, until: Instant?)] = []
  /// What did not come along as it was.
  package var warnings: [Message] = []

  /// Those beyond the first, each as a login of its own.
  private(set) var morePasskeys: [ImportedRecord] = []

  private var fields: [(name: String, value: String)] = []
  /// Of custom fields, as far as the program tells.
  private var kinds: [String: FieldKind] = [:]
  /// Those that Coffer's export has put beside them.
  private var statedKinds: [String: FieldKind] = [:]
  private var attachments: [(name: Name, payload: Payload)] = []
  /// The bytes of a record of the type `file`.
  var content: Payload?
  private var names = UniqueNames()
  private var fileNames = UniqueNames()

  package init(_ type: ItemType = .login, title: String? = nil) {
    self.type = type
    self.title = title ?? ""
  }

  package subscript(field: String) -> String? { fields.first { $0.name == field }?.value }

  var isHiddenFromBrowsers: Bool { fields.contains { BrowserHiding.isField(named: $0.name) } }

  /// Whether that is the start of one of its fields.
  func holds(_ text: String) -> Bool { fields.contains { $0.value.hasPrefix(text) } }

  /// Sets one of the type's own fields. A second value for it becomes a custom field.
  package mutating func set(_ field: String, _ value: String?) {
    guard let value, !value.isEmpty, self[field] != value else { return }
    let claimed = names.claim(field)
    fields.append((claimed, value))
    kinds[claimed] = type.ownField(field)?.kind
  }

  /// Adds a custom field, under a name that means nothing else to Coffer.
  ///
  /// - Parameter kind: As ``Labelled/kind``. With none, the field is a secret.
  package mutating func add(_ name: String?, _ value: String?, kind: FieldKind? = nil) {
    guard let value, !value.isEmpty else { return }
    let name = name?.trimmed.nonEmpty ?? Self.unnamed
    let isFree =
      NamedField(name, type: type, existing: []).isCustom(in: type)
      && !["otp", Passkey.field].contains(name.lowercased())
    let claimed = names.claim(isFree ? name : "\(name) (custom)")
    fields.append((claimed, value))
    kinds[claimed] = kind
  }

  /// Takes what an export wrote in ``kindsField``. Returns false if this is something else.
  mutating func state(kinds text: String) -> Bool {
    guard case .object(let members)? = try? JSON(parsing: Array(text.utf8)) else { return false }
    for (name, kind) in members { statedKinds[name] = FieldKind(rawValue: kind.text ?? "") }
    return true
  }

  /// What the program hides is a secret, even if it was none when Coffer exported it.
  private func kind(of field: (name: String, value: String)) -> FieldKind {
    switch (kinds[field.name], statedKinds[field.name]) {
    case (.secret, _), (nil, nil): .secret
    case (_, let stated?): stated
    case (.text, nil): FieldKind(shown: field.name == Self.unnamed ? "" : field.name, field.value)
    case (let kind?, nil): kind
    }
  }

  /// Adds each value in `json` as a custom field, under the keys that lead to it.
  package mutating func add(_ name: String? = nil, all json: JSON, except known: Set<String> = []) {
    add(name, json.text)
    for element in json.elements { add(name, all: element) }
    for (key, value) in json.members where !known.contains(key) {
      add(name.map { "\($0) \(key)" } ?? key, all: value)
    }
  }

  /// Sets the user name, or if there is another already, keeps this one in a custom field.
  package mutating func setUsername(_ value: String?, called name: String = "other username") {
    guard !username.isEmpty else {
      username = value ?? ""
      return
    }
    if value != username { add(name, value, kind: .text) }
  }

  /// Puts it in the first of several folders. The others become tags.
  mutating func place(in folders: [[String]]) {
    let folders = folders.filter { !$0.isEmpty }
    folder = folders.first ?? []
    tags += folders.dropFirst().map { $0.joined(separator: "/") }
  }

  /// For a program that notes when each earlier password was set.
  mutating func setOldPasswords(
    _ all: [(password: String, since: Instant?)], lastReplaced: Instant?
  ) {
    let sorted = all.sorted { $0.since?.seconds ?? .min < $1.since?.seconds ?? .min }
    let last = (sorted.map(\.since) + [lastReplaced]).compactMap { $0 }.max {
      $0.seconds < $1.seconds
    }
    oldPasswords = zip(sorted, sorted.dropFirst().map(\.since) + [last]).map { ($0.password, $1) }
  }

  package mutating func set(_ code: OneTimeCode) {
    set(self["otp"] == nil || self["otp"] == code.uri ? "otp" : Self.furtherCode, code.uri)
  }

  /// Sets the one-time code from a URI or a bare secret.
  package mutating func setCode(_ text: String?) {
    guard let text, !text.trimmed.isEmpty else { return }
    let name = nameForWrittenCode
    setCode(written: text) { try OneTimeCode(parsing: text) }
    // Nearly any word is base32, but no service issues a secret of less than 80 bits.
    guard let secret = Base32(text), (1..<10).contains(secret.byteCount) else { return }
    keep(
      text, as: name,
      saying:
        "The setup key for its one-time codes is unusually short, so check that the codes work.")
  }

  /// Sets the one-time code that `make` gives. If it throws, `text` is kept in a custom field.
  package mutating func setCode(written text: String, _ make: () throws -> OneTimeCode) {
    do { set(try make()) } catch {
      keep(
        text, as: nameForWrittenCode, saying: "Coffer cannot make its one-time codes.",
        error)
    }
  }

  private var nameForWrittenCode: String {
    (self["otp"] == nil ? "one-time code" : Self.furtherCode) + " as written"
  }

  /// Sets the passkey that `make` gives. If that is of no use, `text` is kept in a custom field.
  mutating func setPasskey(written text: String, _ make: () throws -> Passkey) {
    do {
      let passkey = try make()
      _ = try passkey.signingKey()
      guard self[Passkey.field] != nil else { return set(Passkey.field, passkey.uri) }
      var login = ImportedRecord(title: title)
      (login.username, login.urls) = (passkey.userName, ["https://" + passkey.relyingParty])
      login.set(Passkey.field, passkey.uri)
      morePasskeys.append(login)
    } catch {
      keep(text, as: "passkey as written", saying: "Coffer cannot sign in with its passkey.", error)
    }
  }

  /// Takes the whole passkey that an export put beside what the other program could hold of it.
  /// Returns false if the record has another passkey by now.
  mutating func restore(_ whole: Passkey) -> Bool {
    guard let index = fields.firstIndex(where: { $0.name == Passkey.field }) else {
      set(Passkey.field, whole.uri)
      return true
    }
    guard let part = try? Passkey(parsing: fields[index].value),
      part.credentialID == whole.credentialID
    else { return false }
    var passkey = whole
    passkey.counter = max(whole.counter, part.counter)
    fields[index].value = passkey.uri
    return true
  }

  /// Keeps what cannot be used as it was meant in a custom field, and warns of that.
  mutating func keep(
    _ value: String, as name: String, saying what: String, _ cause: (any Error)? = nil
  ) {
    add(name, value)
    let kept = "What the export had is kept in the field '\(fields.last?.name ?? name)'."
    let why = cause.map { CofferError(reading: $0).message.introduced(by: what) }
    warnings.append((why ?? "\(what)").adding(kept))
  }

  mutating func attach(_ name: String?, _ payload: Payload) {
    let plain = String((name ?? "").map { $0 == "/" || $0 == "\0" ? "_" : $0 })
    let name = fileNames.claim(
      ["", ".", ".."].contains(plain) ? "attachment" : plain, isFile: true)
    attachments.append((Name(name), payload))
  }

  // MARK: As a vault takes it

  /// Each old password makes a version with all the other values, so a small file could ask for
  /// any amount of work.
  func checkSize() throws {
    let (limit, parts) = (10_000_000, fields.count + tags.count + urls.count + attachments.count)
    guard parts * oldPasswords.count > limit else { return }
    throw CofferError(
      .invalid, "A record's old passwords times its other values may be at most \(limit). Split it."
    )
  }

  var item: IncomingItem {
    var item = IncomingItem(type, version)
    item.folder = folder.compactMap { $0.trimmed.isEmpty ? nil : Name(title: $0) }
    item.history = history.map(\.version) + passwordVersions(of: item.current)
    (item.created, item.isTrashed) = (created, isTrashed)
    return item
  }

  /// The bytes of its files, and of those that it once had.
  var payloads: [Payload] {
    (content.map { [$0] } ?? []) + attachments.map(\.payload) + history.flatMap(\.payloads)
  }

  private var version: IncomingItem.Version {
    var record = self
    let urls = urls.map(\.trimmed).withoutRepeats
    let title =
      title.trimmed.isEmpty
      ? urls.first.map { WebAddress($0)?.host[...].text ?? $0 } ?? username.trimmed.nonEmpty
        ?? "Untitled" : title
    if title.utf8.count > ItemPath.titleLimit { record.add("full title", title) }
    var version = IncomingItem.Version(title: Name(title: title))
    (version.time, version.username, version.urls) = (
      modified, Name(username), urls.map { Name($0) }
    )
    version.tags = tags.map { $0.trimmed.cut(to: Change.nameLimit) }.withoutRepeats.map { Name($0) }
    version.isFavorite = isFavorite
    version.fields = record.fields.map { decoded($0) ?? ($0.name, Array($0.value.utf8)) }
    for (field, written) in zip(version.fields, fields) {
      let kind = kind(of: written)
      if kind != .secret && type.ownField(field.name) == nil { version.kinds[field.name] = kind }
    }
    version.content = content.map { IncomingItem.File(version.title, $0.content) }
    version.attachments = attachments.map { IncomingItem.File($0.name, $0.payload.content) }
    return version
  }

  /// The bytes of a field that an export wrote in base64, unless its name has been taken since.
  private func decoded(_ field: (name: String, value: String)) -> (String, [UInt8])? {
    guard field.name.hasSuffix(Self.base64Suffix), let bytes = [UInt8](base64: field.value),
      let name = String(field.name.dropLast(Self.base64Suffix.count)).nonEmpty, self[name] == nil
    else { return nil }
    return (name, bytes)
  }

  /// Each old password began when the one before it was replaced.
  private func passwordVersions(of current: IncomingItem.Version) -> [IncomingItem.Version] {
    let sorted = oldPasswords.filter { !$0.password.isEmpty }.sorted {
      $0.until?.seconds ?? .min < $1.until?.seconds ?? .min
    }
    return zip(sorted, [created] + sorted.map(\.until)).map { old, since in
      var version = current
      version.time = since ?? old.until
      version.fields =
        [("password", Array(old.password.utf8))] + current.fields.filter { $0.name != "password" }
      return version
    }
  }
}

/// Hands out names that differ by more than their case.
struct UniqueNames {
  private var counts: [String: Int] = [:]

  /// The name, with a number after it if it is taken. A file keeps its extension.
  mutating func claim(_ wanted: String, isFile: Bool = false) -> String {
    var claimed = wanted.cut(to: Change.nameLimit)
    // This leaves room for the number.
    let name = wanted.cut(to: Change.nameLimit - 8)
    let (key, dot) = (claimed.lowercased(), isFile ? name.lastIndex(of: ".") : nil)
    while let count = counts[key], counts[claimed.lowercased()] != nil {
      counts[key] = count + 1
      claimed = "\(name[..<(dot ?? name.endIndex)]) \(count + 1)\(name[(dot ?? name.endIndex)...])"
    }
    counts[claimed.lowercased()] = 1
    return claimed
  }
}

extension NamedField {
  fileprivate func isCustom(in type: ItemType) -> Bool {
    if case .sealed(let spec) = self { !type.fields.contains(spec) } else { false }
  }
}

extension Name {
  fileprivate init(title: String) {
    self.init(title == "." || title == ".." ? "(\(title))" : title.cut(to: ItemPath.titleLimit))
  }
}

extension String {
  /// As much of the start as fits in so many bytes.
  func cut(to count: Int) -> String {
    utf8.count <= count ? self : Array(utf8.prefix(count)).withoutUnfinishedCharacter.text
  }
}

extension [String] {
  /// Each that is not empty, once.
  var withoutRepeats: [String] {
    guard count > 1 else { return filter { !$0.isEmpty } }
    var seen: Set = [""]
    return filter { seen.insert($0).inserted }
  }
}
