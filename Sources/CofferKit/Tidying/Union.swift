import CofferCredentials
import CofferLedger
import CofferSystem

/// An item that takes in all that others hold. Where two values differ its own stays in use, and the
/// other gets a field beside it.
struct Union {
  private(set) var open: OpenRecord
  /// The fields that were made for values that differ.
  private(set) var setAside: [String] = []

  init(of open: OpenRecord) { self.open = open }

  /// - Parameter path: The other item's.
  mutating func take(_ other: OpenRecord, at path: ItemPath) throws {
    let (own, title) = (
      (open[Field.title]?.data ?? []).folded, Array(other[Field.title]?.data ?? [])
    )
    if !own.includes(title.folded) {
      _ = try store(title, called: "other title", kind: .text)
    }
    try takeAllButTitle(other, at: path)
  }

  mutating func takeAllButTitle(_ other: OpenRecord, at path: ItemPath) throws {
    try takeLabels(of: other, at: path)
    for name in other.members(of: Field.secret) {
      guard let value = other[Field.secret(name)] else { continue }
      let text = try reading("'\(path)'") { try other.shownText(of: value) }
      try take(text, as: other.record.spec(of: name), from: path)
    }
    for name in other.members(of: Field.attachment) {
      let file = try other.file(attachment: name, at: path)
      let free = (1...).lazy.map { name.numbered($0, isFile: true, limit: Change.nameLimit) }
        .first { [open] in open[Field.attachment($0)] == nil }
      try open.set(Field.attachment(free ?? name), file: file)
    }
    // A count that went back would give a code twice.
    for field in other.members(of: Field.counter).map({ Field.counter($0) }) {
      if let count = other.count(in: field), count > open.count(in: field) ?? -1 {
        open.setCount(count, in: field)
      }
    }
  }

  private mutating func takeLabels(of other: OpenRecord, at path: ItemPath) throws {
    let links = (urls(in: open[Field.urls]) + urls(in: other[Field.urls])).withoutRepeats
    if !links.isEmpty { open.set(Field.urls, open: ByteWriter.encode { $0.list(links) }) }
    for tag in other.members(of: Field.tag) { open.set(Field.tag(tag), open: []) }
    if other[Field.favorite] != nil { open.set(Field.favorite, open: []) }
    if let username = other[Field.username]?.data, username != open[Field.username]?.data {
      if open[Field.username] == nil {
        open.set(Field.username, open: username)
      } else {
        try putAside(Array(username), as: FieldSpec("username", .text))
      }
    }
  }

  private mutating func take(_ text: [UInt8], as spec: FieldSpec, from path: ItemPath) throws {
    let name = Name(spec.name)
    guard let own = try open[Field.secret(name)].map(open.shownText) else {
      // What was masked there must not show here because this type has a field of that name.
      guard open.record.type.ownField(spec.name).map({ $0.kind == spec.kind }) ?? true else {
        return try putAside(text, as: spec)
      }
      return try set(name, to: text, kind: spec.kind)
    }
    guard own != text, !text.isEmpty else { return }
    if spec == .notes, !own.isEmpty {
      guard !own.includesLines(text) else { return }
      let joined = text.includesLines(own) ? text : own.withoutFinalLineEnd + "\n\n".utf8 + text
      guard joined.count <= Change.valueLimit else { throw CofferError.valueTooLarge }
      return try set(name, to: Array(joined), kind: .secret)
    }
    if own.isEmpty, open.record.spec(of: name).kind == spec.kind {
      return try set(name, to: text, kind: spec.kind)
    }
    if spec.name == FieldSpec.otp.name {
      return try set(name, to: code(own, text, from: path), kind: .secret)
    }
    if spec.name == Passkey.field, let first = open.passkey(in: own),
      let second = open.passkey(in: text)
    {
      guard first.credentialID == second.credentialID else { throw Self.oneOnly("passkey", path) }
      return try set(name, to: first.counter < second.counter ? text : own, kind: .secret)
    }
    // A password has older ones, but another number or key makes it another card, document or key.
    // A guarded value would lose its guard in a custom field.
    guard !spec.isGuarded, spec.name != open.record.type.mainField || spec.name == "password" else {
      throw Self.oneOnly(spec.name, path)
    }
    try putAside(text, as: spec)
  }

  /// Of two URIs that give the same codes, the one whose counter is further on.
  private func code(_ own: [UInt8], _ other: [UInt8], from path: ItemPath) throws -> [UInt8] {
    guard let first = try? OneTimeCode(parsing: own.text),
      let second = try? OneTimeCode(parsing: other.text), first.givesSameCodes(as: second)
    else { throw Self.oneOnly("one-time code", path) }
    return first.counter < second.counter ? other : own
  }

  private mutating func putAside(_ text: [UInt8], as spec: FieldSpec) throws {
    if let name = try store(text, called: "other \(spec.name)", kind: spec.kind) {
      setAside.append(name.text)
    }
  }

  /// Makes a custom field, with a number if the name is taken. Nil if one has that value already.
  private mutating func store(_ text: [UInt8], called wanted: String, kind: FieldKind) throws
    -> Name?
  {
    for number in 1... {
      let name = Name(wanted).numbered(number, isFile: false, limit: Change.nameLimit)
      guard let value = open[Field.secret(name)] else {
        try set(name, to: text, kind: kind)
        return name
      }
      if try open.plaintext(of: value) == text { break }
    }
    return nil
  }

  private mutating func set(_ name: Name, to text: [UInt8], kind: FieldKind) throws {
    try open.set(Field.secret(name), secret: text)
    if open.record.type.ownField(name.text) == nil { open.setKind(kind, of: name) }
  }

  private static func oneOnly(_ what: String, _ path: ItemPath) -> CofferError {
    CofferError(
      .conflict,
      "'\(path)' has a different \(what), and an item holds only one. Remove the one that is out of date, or keep both items."
    )
  }
}

extension OneTimeCode {
  fileprivate func givesSameCodes(as other: OneTimeCode) -> Bool {
    (kind, secret.decoded, algorithm, digits, period)
      == (other.kind, other.secret.decoded, other.algorithm, other.digits, other.period)
  }
}

extension [UInt8] {
  /// Whether it has all of `text` as whole lines: `PIN 1234` does not hold `PIN 123`.
  fileprivate func includesLines(_ text: [UInt8]) -> Bool {
    ([10] + withoutFinalLineEnd + [10]).includes([10] + text.withoutFinalLineEnd + [10])
  }
}
