import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// An export of the photo vault Obscura. The app's own database is passed over, and so are its
  /// thumbnails.
  static let obscura = ImportFormat("obscura") { file in
    file.bytes.starts(with: ObscuraStream.magic)
  } read: { file, importer in
    _ = try ObscuraStream.version(of: file.bytes)
    var (stream, password) = try importer.withPassword {
      (try ObscuraStream(file.bytes, password: $0), $0)
    }
    let manifest = try stream.manifest()
    guard manifest["exportVersion"].int == 1, let files = manifest["mediaFiles"].array else {
      throw Malformed()
    }
    let key = try Obscura.masterKey(in: manifest, trying: password, importer)
    let details = Obscura.details(in: manifest)
    _ = try stream.take(manifest["databaseSize"].int ?? -1)
    for (index, media) in files.enumerated() {
      try importer.options.stop.check()
      let id = media["mediaId"].text ?? ""
      let stored = try stream.take(media["dataSize"].int ?? -1)
      _ = try stream.take(media["thumbSize"].int ?? -1)
      try importer.record("file \(index + 1)", titled: id) {
        let content = try Obscura.open(stored, key: key)
        var record = ImportedRecord(
          .file, title: "\(id).\(content.fileExtension)")
        (record.folder, record.content) = (["Obscura"], content)
        for detail in details[id.lowercased()] ?? [] { record.add(all: detail) }
        return record
      }
    }
    try stream.finish()
    importer.warn(
      "Obscura does not document its names, folders and tags, so each file is named by its id.")
  }
}

private enum Obscura {
  private static let protected = CofferError(
    .invalid,
    "It is in a folder with a password of its own. Remove that in Obscura, then export again.")

  /// The vault's password is as a rule the export's too.
  static func masterKey(in manifest: JSON, trying password: SecretBytes, _ importer: Importer)
    throws -> SecretBytes
  {
    let (salt, box) = (try manifest["vaultSalt"].base64(), try manifest["encryptedMEK"].base64())
    func unwrap(_ password: SecretBytes) throws -> SecretBytes {
      let key = try ForeignKey.pbkdf2(password, salt: salt, rounds: 600_000, hash: .sha256)
      return try ForeignSeal.aesGCM.unwrap(box[...], key: key)
    }
    return try (try? unwrap(password))
      ?? importer.withPassword { password in
        do { return try unwrap(password) } catch is Unauthentic {
          throw CofferError(
            .wrongPassword,
            "The vault within it has another password.", remedy: .giveInnerPassword
          )
        }
      }
  }

  /// The objects in the app's own lists, by each `mediaId` or other text of that length in them.
  static func details(in manifest: JSON) -> [String: [JSON]] {
    var details: [String: [JSON]] = [:]
    for object in manifest.members.filter({ $0.key != "mediaFiles" }).flatMap(\.value.elements) {
      let ids = object.members.compactMap { $0.value.text?.lowercased() }.filter { $0.count == 36 }
      for id in Set(ids) { details[id, default: []].append(object) }
    }
    return details
  }

  /// A file as the vault stored it: one box, or a header and chunks.
  static func open(_ stored: [UInt8], key master: SecretBytes) throws -> [UInt8] {
    guard !stored.isEmpty else { throw CofferError.damagedFile("Its bytes are not in the export.") }
    guard stored.starts(with: "OBCM".utf8) else {
      // The export has vouched for these bytes, so what keeps them shut is a folder's layer.
      do { return try ForeignSeal.aesGCM.open(stored[...], key: master) } catch is Unauthentic {
        throw protected
      }
    }
    var reader = ByteReader(stored[4...])
    let (version, prefix, total) = (try reader.byte(), try reader.raw(4), try reader.word())
    let (chunkSize, flags) = (try reader.raw(4).bigEndian, try reader.raw(4).bigEndian)
    guard flags & 1 == 0 else { throw protected }
    guard version == 1 || version == 2 && flags == 0, chunkSize > 0, total <= stored.count else {
      throw Malformed()
    }
    let key =
      try version == 1
      ? master : ForeignKey.hkdf(master, salt: Array(reader.raw(32)), info: "OBCM v2 master layer")
    let size = Int(total)
    let count = max(version == 1 ? 0 : 1, (size + chunkSize - 1) / chunkSize)
    var content: [UInt8] = []
    content.reserveCapacity(size)
    for index in 0..<count {
      let box = try reader.raw(min(chunkSize, size - content.count) + ForeignSeal.overhead)
      let mark = version == 2 && index == count - 1 ? ObscuraStream.endMark : 0
      content += try ObscuraStream.open(box, numbered: UInt64(index) | mark, prefix, key: key)
    }
    guard reader.isAtEnd else { throw Malformed() }
    return content
  }
}
