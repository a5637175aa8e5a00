import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

/// A KeePass database that is changed in place, so that what Coffer does not understand stays in it.
package struct KeePassDocument {
  /// What iOS's AutoFill can spare for Argon2.
  package static let phoneMemory = 32 << 20

  /// The UUID of its top group, which no program changes.
  package let id: Identifier
  package internal(set) var nodes: [Identifier: KeePassNode] = [:]
  /// Those of the nodes as they were read, each group before what it holds, and then the new ones.
  var order: [Identifier] = []
  /// The UUIDs that it lists as deleted for good.
  package private(set) var deleted: Set<Identifier> = []
  /// Whether it is worth writing.
  package var isChanged = false

  /// All but the nodes.
  var frame: XMLElement
  var top: XMLElement
  let binaries: KeePassBinaries
  var references = KeePassReferences([])
  var derivation: KDBXDerivation
  var publicData: [UInt8] = []

  /// An empty one.
  ///
  /// - Parameter memory: How many bytes it is to take to open it.
  package init(id: Identifier, named name: String, memory: Int = phoneMemory, at now: Instant) {
    self.id = id
    (binaries, isChanged) = (Self.binaries(forFileSized: 0), true)
    derivation = .argon2id(mebibytes: memory >> 20)
    top = KeePassNode(group: true, id, in: .zero, created: now).element
    top["Name"].text = name
    let meta: KeyValuePairs = [
      "Generator": "Coffer mirror", "DatabaseName": name, "RecycleBinEnabled": "True",
      "RecycleBinUUID": Identifier.zero.keePassText, "HistoryMaxItems": "\(Self.historyLimit)",
      "HistoryMaxSize": "\(6 << 20)",
    ]
    frame = XMLElement(name: "KeePassFile", [XMLElement(name: "Meta", leaves: meta)])
  }

  /// Throws ``CofferError/wrongFilePassword`` if the key is not its own.
  package init(opening file: [UInt8], with key: KeePassKey, until stop: Cancellation) throws {
    do {
      var reader = ByteReader(file[...])
      let header = try KDBXHeader(from: &reader)
      let binaries = Self.binaries(forFileSized: file.count)
      let content = try KDBXContent(
        opening: ByteRegion(file)[reader.rest.startIndex..<file.count], under: header,
        keys: key.keys(for: header), attachment: binaries.add)
      var frame = try content.parse(binaries) { element in
        if element.name == "Entry" { try stop.check() }
        return true
      }
      if !header.isVersion4 { frame.upgradeToVersion4() }
      try self.init(frame, header, binaries)
    } catch { throw CofferError(reading: error) }
  }

  private init(_ whole: XMLElement, _ header: KDBXHeader, _ binaries: KeePassBinaries) throws {
    let tops = whole["Root"].all("Group")
    guard tops.count == 1, let id = Identifier(keePass: tops[0]["UUID"].text) else {
      throw Malformed()
    }
    (self.id, self.binaries, frame, top) = (id, binaries, whole, tops[0])
    (derivation, publicData) = (try header.derivation, header[.publicData])
    frame["Root"].children.removeAll { $0.name == "Group" }
    top = try takeNodes(from: top, uuid: id)
    deleted = Set(
      frame["Root"]["DeletedObjects"].children.compactMap { Identifier(keePass: $0["UUID"].text) })
    references = KeePassReferences(all.filter { !$0.isGroup }.map(\.element))
  }

  private static func binaries(forFileSized size: Int) -> KeePassBinaries {
    let spool = Spool(memoryLimit: ImportFile.spoolMemory, spillingInto: Spool.usualFolder)
    return KeePassBinaries(in: spool, ofFileSized: size)
  }

  /// Returns the group without them.
  private mutating func takeNodes(from group: XMLElement, uuid: Identifier) throws -> XMLElement {
    for var child in group.children where child.isNode {
      var own = Identifier(keePass: child["UUID"].text) ?? id
      // A script may have copied an entry with its UUID.
      while own == id || nodes[own] != nil {
        own = Identifier(bytes: Array(sha256(own.encoded).prefix(16)))
        (child["UUID"].text, isChanged) = (own.keePassText, true)
      }
      order.append(own)
      nodes[own] = KeePassNode(uuid: own, parent: uuid, element: XMLElement(name: child.name))
      let element =
        try child.name == "Group" ? takeNodes(from: child, uuid: own) : referringByContent(child)
      nodes[own]?.element = element
    }
    var bare = group
    bare.children.removeAll(where: \.isNode)
    return bare
  }

  /// The numbers of attachments mean something only in the file from which they were read.
  private func referringByContent(_ entry: XMLElement) throws -> XMLElement {
    guard entry.hasBinaries else { return entry }
    var entry = entry
    entry.children = try entry.children.compactMap { child in
      switch child.name {
      case "Binary":
        try binaries.payload(of: child["Value"]).map {
          XMLElement(attachment: child["Key"].text, reference: binaries.keep($0))
        }
      case "History": XMLElement(name: "History", try child.children.map(referringByContent))
      default: child
      }
    }
    return entry
  }

  // MARK: Reading

  /// In the order of the file.
  package var all: [KeePassNode] { order.compactMap { nodes[$0] } }

  /// The group that is the recycle bin, if it has one.
  package var bin: Identifier? {
    Identifier(keePass: frame["Meta"]["RecycleBinUUID"].text).flatMap { nodes[$0]?.uuid }
  }

  /// Whether an entry has been read that uses a field of another.
  package var hasReferences: Bool { references.isUsed }

  /// What its top group keeps out of sight under a key.
  package func customValue(_ key: String) -> String? { top.customValue(key) }

  /// How many bytes of memory it takes to open.
  package var memory: Int { derivation.memory }

  /// A node and the groups above it, but for the top one.
  package func lineage(of node: KeePassNode) -> some Sequence<KeePassNode> {
    sequence(first: node) { nodes[$0.parent] }
  }

  // MARK: Changing its layout

  /// Does nothing if a group would come to be inside itself.
  package mutating func move(_ uuid: Identifier, to parent: Identifier, at now: Instant) {
    guard var node = nodes[uuid], node.parent != parent,
      nodes[parent].map({ lineage(of: $0).contains { $0.uuid == uuid } }) != true
    else { return }
    node.element["PreviousParentGroup"].text = node.parent.keePassText
    node.element["Times"]["LocationChanged"].text = now.keePassText
    node.parent = parent
    (nodes[uuid], isChanged) = (node, true)
  }

  /// The recycle bin, which is made if there is none.
  package mutating func makeBin(at now: Instant) -> Identifier {
    if let bin { return bin }
    var node = KeePassNode(group: true, .random(), in: id, created: now)
    (node.element["Name"].text, node.element["IconID"].text) = ("Recycle Bin", "43")
    (node.element["EnableSearching"].text, node.element["EnableAutoType"].text) = ("false", "false")
    frame["Meta"]["RecycleBinUUID"].text = node.uuid.keePassText
    frame["Meta"]["RecycleBinChanged"].text = now.keePassText
    put(node)
    return node.uuid
  }

  /// Takes nodes out, and lists them as deleted, so that other copies lose them too. What a group
  /// still holds goes to the top.
  package mutating func delete(_ uuids: [Identifier], at now: Instant) {
    var list = frame["Root"]["DeletedObjects"]
    for uuid in uuids {
      if nodes.removeValue(forKey: uuid) != nil { isChanged = true }
      guard deleted.insert(uuid).inserted else { continue }
      list.children.append(
        XMLElement(
          name: "DeletedObject",
          leaves: ["UUID": uuid.keePassText, "DeletionTime": now.keePassText]))
      isChanged = true
    }
    frame["Root"]["DeletedObjects"] = list
    for node in all where node.parent != id && nodes[node.parent] == nil {
      move(node.uuid, to: id, at: now)
    }
  }

  /// By itself that is not worth a write.
  package mutating func setCustomValue(_ value: String, for key: String, of uuid: Identifier) {
    guard uuid != id else { return top.setCustomValue(value, for: key) }
    nodes[uuid]?.element.setCustomValue(value, for: key)
  }

  mutating func put(_ node: KeePassNode) {
    if nodes.updateValue(node, forKey: node.uuid) == nil { order.append(node.uuid) }
    isChanged = true
  }
}

extension XMLElement {
  init(attachment name: String, reference: String) {
    self.init(name: "Binary", leaves: ["Key": name])
    self["Value"].attributes = [Attribute("Ref", reference)]
  }

  fileprivate var isNode: Bool { name == "Entry" || name == "Group" }

  fileprivate var hasBinaries: Bool {
    children.contains {
      $0.name == "Binary" || $0.name == "History" && $0.children.contains(where: \.hasBinaries)
    }
  }

  /// Version 3 has its attachments and its header's hash in the XML, and writes times as text.
  fileprivate mutating func upgradeToVersion4() {
    if name == "Meta" { children.removeAll { $0.name == "Binaries" || $0.name == "HeaderHash" } }
    if name.hasSuffix("Time") || name.hasSuffix("Changed"), !text.isEmpty {
      text = (Instant(keePass: text) ?? Instant(seconds: 0)).keePassText
    }
    for index in children.indices { children[index].upgradeToVersion4() }
  }
}
