import CofferCodecs
import CofferCrypto
import CofferSystem

/// An entry or a group of a ``KeePassDocument``, with all that any program has put in it.
package struct KeePassNode {
  package let uuid: Identifier
  package internal(set) var parent: Identifier
  /// A group's is without the groups and entries in it.
  var element: XMLElement

  package var isGroup: Bool { element.name == "Group" }

  package var title: String { element.keePassString("Title") ?? element["Name"].text }

  package var modified: Instant? { element.modified }

  package var lastMove: Instant? { Instant(keePass: element["Times"]["LocationChanged"].text) }

  /// The keys of what is kept out of sight in it.
  package var customKeys: [String] { element["CustomData"].children.map { $0["Key"].text } }

  /// Where it was before it went to the recycle bin, if the program has noted that.
  package var formerParent: Identifier? { Identifier(keePass: element["PreviousParentGroup"].text) }

  /// What is kept out of sight under a key.
  package func customValue(_ key: String) -> String? { element.customValue(key) }

  /// As it was in one of its earlier states, but where it is now.
  package func rewound(to index: Int) -> KeePassNode {
    let history = element["History"].all("Entry")
    var earlier = history[index]
    earlier["History"].children = Array(history[..<index])
    return KeePassNode(uuid: uuid, parent: parent, element: earlier)
  }
}

extension KeePassNode {
  init(group isGroup: Bool, _ uuid: Identifier, in parent: Identifier, created: Instant) {
    let time = created.keePassText
    let times: KeyValuePairs = [
      "CreationTime": time, "LastModificationTime": time, "LastAccessTime": time,
      "ExpiryTime": time, "Expires": "False", "UsageCount": "0", "LocationChanged": time,
    ]
    var element = XMLElement(
      name: isGroup ? "Group" : "Entry",
      leaves: ["UUID": uuid.keePassText, "IconID": isGroup ? "48" : "0"])
    element["Times"] = XMLElement(name: "Times", leaves: times)
    if !isGroup {
      element["AutoType"] = XMLElement(
        name: "AutoType", leaves: ["Enabled": "True", "DefaultSequence": ""])
    }
    self.init(uuid: uuid, parent: parent, element: element)
  }
}

extension XMLElement {
  init(name: String, leaves: KeyValuePairs<String, String>) {
    self.init(name: name, leaves.map { XMLElement(name: $0, text: $1) })
  }

  var modified: Instant? { Instant(keePass: self["Times"]["LastModificationTime"].text) }

  mutating func setCustomValue(_ value: String?, for key: String) {
    self["CustomData"].children.removeAll { $0["Key"].text == key }
    guard let value else { return }
    self["CustomData"].children.append(
      XMLElement(name: "Item", leaves: ["Key": key, "Value": value]))
  }
}

extension Identifier {
  /// Nil for the UUID of zeros, which names nothing.
  init?(keePass text: String) {
    guard let bytes = [UInt8](base64: text), bytes.count == 16, bytes.contains(where: { $0 != 0 })
    else { return nil }
    self.init(bytes: bytes)
  }

  var keePassText: String { encoded.base64 }
}
