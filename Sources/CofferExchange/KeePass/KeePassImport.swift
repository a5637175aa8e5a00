import CofferCodecs
import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  static let kdbx = ImportFormat("kdbx") { file in
    file.bytes.starts(with: KDBXHeader.signature.prefix(4))
  } read: { file, importer in
    var reader = ByteReader(file.bytes[...])
    let header = try KDBXHeader(from: &reader)
    let keyFile = try importer.options.keyFile.map(KDBXKeys.key(inFile:))
    let content = try importer.withPassword(mayBeEmpty: true) { password in
      // No password and an empty one make different keys, and people cannot tell which they have.
      for password in password.count == 0 && keyFile != nil ? [nil, password] : [password] {
        let keys = try KDBXKeys(
          header, password: password, keyFile: keyFile ?? [], until: importer.options.stop)
        do { return try KDBXContent(opening: reader.rest, under: header, keys: keys) } catch
          where error as? CofferError == .wrongFilePassword
        {}
      }
      throw keyFile == nil
        ? CofferError(.wrongPassword, "That password does not open it.", remedy: .giveKeyFile)
        : CofferError(.wrongPassword, "That password and key file do not open it. Check both.")
    }
    try KeePassDatabase(content, until: importer.options.stop).read(into: importer)
  }

  static let keepassXML = ImportFormat("keepass-xml") { file in
    file.start.first == UInt8(ascii: "<")
      && Array(file.start).includes(Array("<KeePassFile".utf8))
  } read: { file, importer in
    try KeePassDatabase(KDBXContent(xml: file.text()[...]), until: importer.options.stop)
      .read(into: importer)
  }
}

/// The groups and entries of KeePass 2's XML.
private struct KeePassDatabase {
  private struct Placed {
    let entry: XMLElement
    let folder: [String]
    let isTrashed: Bool
  }

  /// What every entry has and nobody misses. Dropping it early halves the memory.
  private static let unread: Set = [
    "IconID", "LastAccessTime", "UsageCount", "LocationChanged", "DataTransferObfuscation",
    "Enabled", "CustomIcons", "DeletedObjects",
  ]

  private var binaries: [String: [UInt8]] = [:]
  private var entries: [Placed] = []
  private var folders: [(id: String, names: [String], notes: String)] = []
  private let bin: String

  init(_ content: KDBXContent, until stop: Cancellation) throws {
    var stream = content.stream
    let root = try XMLElement.parse(content.xml) { element, parent in
      if element.name == "Entry" { try stop.check() }
      guard element.attribute("Protected")?.lowercased() == "true", !element.text.isEmpty else {
        return element.name == "Entry" || !(element.isEmpty || Self.unread.contains(element.name))
      }
      guard let masked = [UInt8](base64: element.text), let bytes = try stream?.mask(masked) else {
        throw CofferError.damagedFile("Its protected values cannot be opened.")
      }
      element.text = parent.hasPrefix("Binar") ? bytes.base64 : bytes[...].text
      return true
    }
    guard root.name == "KeePassFile" else { throw CofferError.notThatFormat }
    let meta = root["Meta"]
    if let hash = content.headerHash, !["", hash.base64].contains(meta["HeaderHash"].text) {
      throw CofferError.damagedFile("Its header is damaged.")
    }
    bin = meta["RecycleBinUUID"].text
    for (index, bytes) in content.binaries.enumerated() { binaries["\(index)"] = bytes }
    var room = unpackedLimit
    for binary in meta["Binaries"].children {
      let bytes = try binary.keePassBytes(limit: room)
      binaries[binary.attribute("ID") ?? ""] = bytes
      room -= bytes.count
    }
    // The top group stands for the database itself.
    for group in root["Root"].all("Group") { gather(group, in: [], isTrashed: false) }
  }

  private mutating func gather(_ group: XMLElement, in folder: [String], isTrashed: Bool) {
    if !isTrashed { folders.append((group["UUID"].text, folder, group["Notes"].text)) }
    for child in group.children {
      if child.name == "Entry" {
        entries.append(Placed(entry: child, folder: folder, isTrashed: isTrashed))
      } else if child.name == "Group" {
        let isBin = child["UUID"].text == bin && bin.contains { !"A=".contains($0) }
        gather(child, in: isBin ? [] : folder + [child["Name"].text], isTrashed: isBin || isTrashed)
      }
    }
  }

  func read(into importer: Importer) throws {
    let references = KeePassReferences(entries.map(\.entry))
    let live = Dictionary(folders.map { ($0.id, $0.names) }) { first, _ in first }
    for (index, placed) in entries.enumerated() {
      func version(_ entry: XMLElement) throws -> ImportedRecord {
        try ImportedRecord(keePass: entry, binaries: binaries, references: references)
      }
      try importer.record("entry \(index + 1)", titled: placed.entry.keePassString("Title")) {
        var record = try version(placed.entry)
        record.history = try placed.entry["History"].all("Entry").map(version).sorted {
          $0.modified?.seconds ?? .min < $1.modified?.seconds ?? .min
        }
        (record.folder, record.isTrashed) = (placed.folder, placed.isTrashed)
        if placed.isTrashed {
          // A deleted group does not come back to life as a folder.
          record.add("deleted group", placed.folder.joined(separator: "/"))
          record.folder =
            placed.entry["PreviousParentGroup"].text.nonEmpty.flatMap { live[$0] } ?? []
        }
        return record
      }
    }
    for (index, (_, names, notes)) in folders.enumerated() {
      importer.folder(names)
      guard !notes.isEmpty else { continue }
      // A folder has no notes of its own.
      try importer.record("group \(index + 1)") {
        var record = ImportedRecord(.note, title: "Notes on this folder")
        record.folder = names
        record.set("notes", notes)
        return record
      }
    }
  }
}

extension XMLElement {
  /// One of an entry's fields.
  func keePassString(_ key: String) -> String? {
    children.first { $0.name == "String" && $0["Key"].text == key }?["Value"].text
  }

  /// The bytes of an attachment that stands in the XML.
  func keePassBytes(limit: Int) throws -> [UInt8] {
    guard let bytes = [UInt8](base64: text) else {
      throw CofferError.damagedFile("An attachment is damaged.")
    }
    let isPacked = attribute("Compressed")?.lowercased() == "true" && !bytes.isEmpty
    return isPacked ? try Gzip.unpack(bytes[...], limit: limit) : bytes
  }
}
