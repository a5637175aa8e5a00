import CofferCredentials
import CofferLedger
import CofferSystem

extension OpenRecord {
  static let textLimit = 64 << 10

  private var sealedNames: [String] { members(of: Field.secret).map(\.text) }

  func field(named name: String?) -> NamedField {
    NamedField(name, type: record.type, existing: sealedNames)
  }

  /// Whether it has a value for the field that a person calls `name`.
  func has(_ name: String) -> Bool {
    switch field(named: name) {
    case .username: self[Field.username] != nil
    case .url, .urls: self[Field.urls] != nil
    case .sealed(let spec): self[Field.secret(Name(spec.name))] != nil
    case .id, .path, .type, .title, .tags, .favorite: true
    }
  }

  /// The bytes of the field that a person calls `name`.
  func value(named name: String?, at path: ItemPath) throws -> [UInt8] {
    func lines(_ each: [ArraySlice<UInt8>]) -> [UInt8] { Array(each.joined(separator: [10])) }
    if name == nil && record.type == .file {
      throw CofferError(.invalid, "'\(path)' is a file.", remedy: .readAsFile)
    }
    let value: [UInt8]? =
      switch field(named: name) {
      case .id: Array("\(record.id)".utf8)
      case .path: Array("\(path)".utf8)
      case .type: Array(record.type.rawValue.utf8)
      case .title: self[Field.title].map { Array($0.data) }
      case .username: self[Field.username].map { Array($0.data) }
      case .url: urls(in: self[Field.urls]).first.map { Array($0.bytes) }
      case .urls: lines(urls(in: self[Field.urls]).map(\.bytes))
      case .tags: lines(members(of: Field.tag).map(\.bytes))
      case .favorite: Array("\(self[Field.favorite] != nil)".utf8)
      case .sealed(let spec):
        try self[Field.secret(Name(spec.name))].map { value in
          try reading("'\(path)'") { try shownText(of: value) }
        }
      }
    guard let value else { throw missing(name ?? record.type.mainField, at: path) }
    return value
  }

  /// Makes any change but attaching a file, whose content has to be stored first.
  mutating func apply(_ action: Change.Action, at path: ItemPath) throws {
    switch action {
    case .set(let name, let value):
      let isPhrase = field(named: name) == .sealed(.phrase)
      try set(name, to: isPhrase ? value.map(Wallet.canonical) : value, at: path)
    case .setUnchecked(let name, let value):
      try set(name, to: value, at: path)
    case .kind(let kind, let name):
      try set(kind, of: name, at: path)
    case .url(let text, let isPresent):
      let (all, url) = (urls(in: self[Field.urls]), ByteString(text))
      guard isPresent || all.contains(url) else { throw missing("URL", url.bytes, at: path) }
      try setURLs(isPresent ? all + [url] : all.filter { $0 != url })
    case .tag(let text, let isPresent):
      let known = members(of: Field.tag).first { $0.text == text }
      guard isPresent || known != nil else { throw missing("tag", Name(text).bytes, at: path) }
      let field = Field.tag(try known ?? Self.checked(Name(text), as: "A tag"))
      if isPresent { set(field, open: []) } else { clear(field) }
    case .picture(let change):
      try apply(change, at: path)
    case .detach(let name):
      clear(try attachment(name, at: path).field)
    case .attach:
      break
    }
  }

  func attachment(_ name: Name, at path: ItemPath) throws -> Value {
    guard let value = self[Field.attachment(name)] else {
      throw missing("attachment", name.bytes, at: path)
    }
    return value
  }

  private mutating func set(_ name: String?, to value: [UInt8]?, at path: ItemPath) throws {
    let lines = (value ?? []).split { $0 == 10 || $0 == 13 }
    switch field(named: name) {
    case .id, .path, .type:
      throw CofferError(.invalid, "An item's id and type are fixed.", remedy: .moveItem)
    case .title:
      set(Field.title, open: value ?? [])
    case .username:
      guard let value, !value.isEmpty else { return clear(Field.username) }
      try Self.check(value.count, of: "A user name")
      set(Field.username, open: value)
    case .url, .urls:
      try setURLs(lines.map(ByteString.init))
    case .tags:
      for tag in members(of: Field.tag) { clear(Field.tag(tag)) }
      for tag in lines { set(Field.tag(try Self.checked(Name(tag), as: "A tag")), open: []) }
    case .favorite:
      switch (value ?? []).text.lowercased() {
      case "true", "yes": set(Field.favorite, open: [])
      case "false", "no", "": clear(Field.favorite)
      default: throw CofferError(.invalid, "'favorite' is either true or false. Give one of those.")
      }
    case .sealed(let spec):
      let field = Field.secret(try Self.checked(Name(spec.name), as: "A field's name"))
      guard let value else {
        guard self[field] != nil else { throw missing(spec.name, at: path) }
        // A later field of that name starts as a secret.
        clear(Field.kind(Name(spec.name)))
        return clear(field)
      }
      guard value.count <= Change.valueLimit else { throw CofferError.valueTooLarge }
      guard spec == .otp else { return try set(field, secret: value) }
      try set(field, secret: Array(OneTimeCode(parsing: value.text).uri.utf8))
    }
  }

  private mutating func set(_ kind: FieldKind, of name: String, at path: ItemPath) throws {
    guard case .sealed(let spec) = field(named: name), self[Field.secret(Name(spec.name))] != nil
    else { throw missing(name, at: path) }
    if let own = record.type.ownField(spec.name) {
      guard own.kind != kind else { return }
      throw CofferError(
        .invalid, "The kind of '\(own.name)' is fixed. Put the value in a field of another name.")
    }
    setKind(kind, of: Name(spec.name))
  }

  mutating func setKind(_ kind: FieldKind, of custom: Name) {
    let field = Field.kind(custom)
    if kind == .secret { clear(field) } else { set(field, open: kind.rawValue.utf8) }
  }

  private mutating func setURLs(_ all: [ByteString]) throws {
    var seen: Set<ByteString> = [""]
    let unique = all.filter { seen.insert($0).inserted }
    for url in unique { try Self.check(url.bytes.count, of: "A URL") }
    if unique.isEmpty { return clear(Field.urls) }
    set(Field.urls, open: ByteWriter.encode { $0.list(unique) })
  }

  static func checked(_ name: Name, as what: String) throws -> Name {
    guard !name.bytes.isEmpty else {
      throw CofferError(.invalid, "\(what) cannot be empty. Give one.")
    }
    try check(name.bytes.count, of: what, against: Change.nameLimit)
    return name
  }

  static func check(_ count: Int, of what: String, against limit: Int = textLimit) throws {
    guard count <= limit else {
      throw CofferError(.invalid, "\(what) may have at most \(limit) bytes. Use a shorter one.")
    }
  }

  /// It does not repeat the name that was asked for, in case that was a secret typed in its place.
  private func missing(_ name: String, at path: ItemPath) -> CofferError {
    let open = [Field.username, Field.urls].filter { self[$0] != nil }
    let has = sealedNames + open.map { $0 == Field.urls ? "url" : $0.text }
    let error = CofferError(.notFound, "'\(path)' has no such field.")
    if let close = suggestions(for: name, among: has).first {
      return error.adding("Did you mean '\(close.utf8.printable)'?")
    }
    return has.isEmpty
      ? error.adding(remedy: .addField)
      : error.adding("Ask for \(has.map(\.utf8.printable).alternatives).")
  }

  private func missing(_ what: String, _ asked: ArraySlice<UInt8>, at path: ItemPath) -> CofferError
  {
    CofferError(.notFound, "'\(path)' has no \(what) '\(asked.printable)'.", remedy: .showItem)
  }
}

extension CofferError {
  package static let valueTooLarge = CofferError(
    .invalid, "A field may hold at most \(Change.valueLimit >> 20) MiB.", remedy: .storeAsFile)
}

extension OpenRecord {
  /// A file's content, or one of an item's attachments.
  func file(attachment name: Name?, at path: ItemPath) throws -> StoredFile {
    guard let value = try name.map({ try attachment($0, at: path) }) ?? self[Field.content] else {
      throw CofferError(
        .invalid, "'\(path)' is a \(record.type.rawValue.utf8.printable), not a file.",
        remedy: .readAsFields)
    }
    return try reading("'\(path)'") { try file(in: value) }
  }
}
