import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// Giving nodes the values of items.
extension KeePassDocument {
  /// How many earlier states an entry keeps, as in KeePass.
  static let historyLimit = 10

  /// Whether a text can come to another without an edit: programs drop the characters that XML has no
  /// place for, and carriage returns.
  package static func mayWear(_ text: String, to other: String) -> Bool {
    var rest = other.unicodeScalars[...]
    for scalar in text.unicodeScalars {
      if rest.first == scalar {
        rest.removeFirst()
      } else if scalar.suitsXML, scalar != "\r" {
        return false
      }
    }
    return rest.isEmpty && !text.utf8.elementsEqual(other.utf8)
  }

  /// Makes bytes available as an attachment.
  package func keep(_ bytes: [UInt8]) -> IncomingItem.Content {
    let payload = Payload(bytes: bytes)
    _ = binaries.keep(payload)
    return payload.content
  }

  /// What a version comes to when it has been written into a group and read back. An entry is in step
  /// with an item if it reads as that.
  package func asReadBack(_ version: IncomingItem.Version, of type: ItemType, in group: Identifier)
    throws -> IncomingItem.Version
  {
    try self.version(element(for: version, of: type), in: group, as: type)
  }

  package mutating func add(
    _ version: IncomingItem.Version, of type: ItemType, as uuid: Identifier, in group: Identifier,
    created: Instant
  ) {
    var node = KeePassNode(group: type == .folder, uuid, in: group, created: created)
    node.element.replace(parts: XMLElement(name: ""), by: element(for: version, of: type))
    node.element["Times"]["LastModificationTime"].text = (version.time ?? created).keePassText
    put(node)
  }

  /// Changes as little as it takes, so that a value stays in the form that another program gave it.
  /// An entry's present state joins its history.
  package mutating func update(
    _ uuid: Identifier, to version: IncomingItem.Version, of type: ItemType
  )
    throws
  {
    guard var node = nodes[uuid] else { return }
    let old = node.element
    let new = element(for: version, of: type).keepingHOTP(asIn: old)
    func read(_ element: XMLElement) throws -> XMLElement {
      self.element(for: try self.version(element, in: node.parent, as: type), of: type)
        .keepingHOTP(asIn: old)
    }
    node.element.replace(parts: try read(old), by: new)
    if try read(node.element).parts != read(new).parts {
      node.element = old
      node.element.replace(parts: old, by: new)
    }
    // Programs merge by these times, so it must be later even than one from a clock that is fast.
    let time = [version.time, old.modified?.adding(seconds: 1)].compactMap(\.self).max()
    node.element["Times"]["LastModificationTime"].text = (time ?? Instant(seconds: 0)).keePassText
    if !node.isGroup {
      var former = old
      former.children.removeAll { $0.name == "History" }
      let history = old["History"].children
      node.element["History"].children = (history + [former]).suffix(
        max(Self.historyLimit, history.count))
    }
    put(node)
  }

  /// - Parameter states: Some of those that it has.
  package mutating func setHistory(of uuid: Identifier, to states: [KeePassState]) {
    guard var node = nodes[uuid], node.element["History"].children.count != states.count else {
      return
    }
    node.element["History"].children = states.map(\.element)
    put(node)
  }

  /// An entry or a group with nothing but those values.
  private func element(for version: IncomingItem.Version, of type: ItemType) -> XMLElement {
    guard type != .folder else {
      return XMLElement(name: "Group", leaves: ["Name": version.title.text.forXML])
    }
    let fields = KeePassEntryFields(ExportedItem(type, version))
    let tags = version.tags.map(\.text) + (version.isFavorite ? [KeePassName.favoriteTag] : [])
    var entry = XMLElement(
      name: "Entry", leaves: ["Tags": tags.sorted().joined(separator: ";").forXML])
    var names = UniqueNames()
    for string in fields.strings {
      var part = XMLElement(
        name: "String", leaves: ["Key": names.claim(string.key.forXML), "Value": string.value])
      // A protected value is in base64, and so may hold what XML cannot, or what programs would alter.
      let isFragile =
        !string.value.suitsXML || string.key == "Notes" && string.value.utf8.contains(13)
      if string.isProtected || isFragile { part["Value"].attributes = [.init("Protected", "True")] }
      entry.children.append(part)
    }
    let files =
      fields.keyFiles.map { ($0.name, keep($0.bytes)) }
      + version.attachments.map { ($0.name.text, $0.content) }
    names = UniqueNames()
    entry.children += files.map { name, content in
      XMLElement(
        attachment: names.claim(name.forXML, isFile: true), reference: content.hash.bytes.hex)
    }
    for (key, value) in fields.customData { entry.setCustomValue(value, for: key) }
    return entry
  }
}

extension XMLElement {
  private var partName: [String] { [name, self["Key"].text] }

  /// What stands for an item's values in an entry or a group, by the kind and the key of each.
  fileprivate var parts: [[String]: XMLElement] {
    let written = [
      ImportedRecord.kindsField, KeePassBrowserRules.hiddenKey, KeePassBrowserRules.sitesKey,
    ]
    let all =
      children.filter { $0.isContent || $0.name == "Name" }
      + self["CustomData"].children.filter { written.contains($0["Key"].text) }
    return Dictionary(all.map { ($0.partName, $0) }) { first, _ in first }
  }

  /// Coffer keeps such a code out of `otp`, for KeePassXC's sake, but an app that has put one there looks there.
  fileprivate func keepingHOTP(asIn old: XMLElement) -> XMLElement {
    func isHOTP(_ text: String?) -> Bool { text?.lowercased().hasPrefix("otpauth://hotp") == true }
    guard isHOTP(old.keePassString("otp")), old.keePassString("HOTP") == nil,
      keePassString("otp") == nil, isHOTP(keePassString("HOTP")),
      let index = children.firstIndex(where: { $0.partName == ["String", "HOTP"] })
    else { return self }
    var renamed = self
    renamed.children[index]["Key"].text = "otp"
    return renamed
  }

  /// Makes the changes here by which `new` differs from `old`.
  fileprivate mutating func replace(parts old: XMLElement, by new: XMLElement) {
    let (old, new) = (old.parts, new.parts)
    let changed = Set(old.keys).union(new.keys).filter { old[$0] != new[$0] }
    let added = changed.sorted { $0.lexicographicallyPrecedes($1) }.compactMap { new[$0] }
    children.removeAll { changed.contains($0.partName) }
    children += added.filter { $0.name != "Item" }
    self["CustomData"].children.removeAll { changed.contains($0.partName) }
    self["CustomData"].children += added.filter { $0.name == "Item" }
  }
}
