import CofferCodecs
import CofferCredentials
import CofferModel
import CofferSystem

/// The attachment by which KeeAgent, and KeePassXC after it, know that an entry has an SSH key.
struct KeeAgentSettings {
  enum Location {
    case attachment(String)
    case file(String)
  }

  static let fileName = "KeeAgent.settings"

  /// Nil if no key has been chosen.
  let location: Location?
  /// Whether the agent asks before each signature.
  let confirms: Bool
  /// Whether the agent may have the key at all.
  let isAllowed: Bool
  /// Whether the agent drops the key after a while.
  let hasLifetime: Bool

  init(parsing file: [UInt8]) throws {
    // Both programs write UTF-16, and read it with no byte order mark too.
    let encoding = ["<\0": "UTF-16LE", "\0<": "UTF-16BE"][file.prefix(2).text]
    let root = try XMLElement.parse(ByteStream(DecodedText(file, encoding: encoding).bytes[...]))
    guard root.name == "EntrySettings" else { throw Malformed() }
    func isSet(_ name: String) -> Bool {
      ["true", "1"].contains(root[name].text.trimmed.lowercased())
    }
    let place = root["Location"]
    location =
      place["SelectedType"].text.trimmed.lowercased() == "attachment"
      ? place["AttachmentName"].text.nonEmpty.map(Location.attachment)
      : place["FileName"].text.nonEmpty.map(Location.file)
    confirms = isSet("UseConfirmConstraintWhenAdding")
    (isAllowed, hasLifetime) = (isSet("AllowUseOfSshKey"), isSet("UseLifetimeConstraintWhenAdding"))
  }

  /// For a key that is served while the database is open, as Coffer serves it. KeeAgent reads only
  /// UTF-16.
  ///
  /// - Parameter attachment: A name in which no character means anything to XML.
  static func file(attachment: String, confirms: Bool) -> [UInt8] {
    let text = """
      \u{feff}<?xml version="1.0" encoding="UTF-16"?>
      <EntrySettings>
        <AllowUseOfSshKey>true</AllowUseOfSshKey>
        <AddAtDatabaseOpen>true</AddAtDatabaseOpen>
        <RemoveAtDatabaseClose>true</RemoveAtDatabaseClose>
        <UseConfirmConstraintWhenAdding>\(confirms)</UseConfirmConstraintWhenAdding>
        <Location>
          <SelectedType>attachment</SelectedType>
          <AttachmentName>\(attachment)</AttachmentName>
        </Location>
      </EntrySettings>

      """
    return text.utf16.flatMap { Int($0).littleEndian(2) }
  }
}
