import CofferCrypto
import CofferModel
import CofferSystem

extension ImportFormat {
  /// An export of the photo vault Obscura. The app's own database is passed over, and so are its
  /// thumbnails.
  static let obscura = ImportFormat("obscura") { file in
    file.head.starts(with: ObscuraStream.magic)
  } read: { file, importer in
    _ = try ObscuraStream.version(of: file.head)
    let (stream, password) = try importer.withPassword {
      (try ObscuraStream(file.region(), password: $0), $0)
    }
    let plain = stream.open()
    let manifest = try stream.manifest(from: plain)
    guard manifest["exportVersion"].int == 1, let files = manifest["mediaFiles"].array else {
      throw Malformed()
    }
    let key = try Obscura.masterKey(in: manifest, trying: password, importer)
    let details = Obscura.details(in: manifest)
    try plain.prefix(exactly: manifest["databaseSize"].int ?? -1).skipRest()
    for (index, media) in files.enumerated() {
      try importer.options.stop.check()
      let id = media["mediaId"].text ?? ""
      let size = media["dataSize"].int ?? -1
      let stored = plain.prefix(exactly: size)
      let opened = Result { try importer.spool.keep(Obscura.open(stored, size: size, key: key)) }
      // If the fault was in the export and not in this file, these throw.
      try stored.skipRest()
      try plain.prefix(exactly: media["thumbSize"].int ?? -1).skipRest()
      try importer.record("file \(index + 1)", titled: id) {
        let content = try opened.get()
        var record = ImportedRecord(
          .file, title: "\(id).\(try content.bytes(in: 0..<4096).fileExtension)")
        (record.folder, record.content) = (["Obscura"], try Payload(content))
        for detail in details[id.lowercased()] ?? [] { record.add(all: detail) }
        return record
      }
    }
    try stream.finish(plain)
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

  /// A file as the vault stored it: one box, or a header and chunks. It is sound only if the
  /// result ends without throwing.
  static func open(_ stored: ByteStream, size storedSize: Int, key master: SecretBytes) throws
    -> ByteStream
  {
    guard storedSize > 0 else { throw CofferError.damagedFile("Its bytes are not in the export.") }
    let mark = try stored.take(min(4, storedSize))
    guard mark.elementsEqual("OBCM".utf8) else {
      let plain = try ForeignSeal.openUnchecked(
        aesGCM: stored.following(mark), size: storedSize, key: master)
      // The export has vouched for these bytes, so what keeps them shut is a folder's layer.
      return ByteStream { do { return try plain.next() } catch is Unauthentic { throw protected } }
    }
    var reader = ByteReader(try stored.take(21)[...])
    let (version, prefix, total) = (try reader.byte(), try reader.raw(4), try reader.word())
    let (chunkSize, flags) = (try reader.raw(4).bigEndian, try reader.raw(4).bigEndian)
    guard flags & 1 == 0 else { throw protected }
    guard version == 1 || version == 2 && flags == 0, chunkSize > 0, total <= storedSize else {
      throw Malformed()
    }
    let key =
      try version == 1
      ? master : ForeignKey.hkdf(master, salt: stored.take(32), info: "OBCM v2 master layer")
    var (left, index) = (Int(total), UInt64(0))
    return ByteStream {
      // In version 2, an empty file has one chunk.
      guard left > 0 || version == 2 && index == 0 else {
        guard try stored.isAtEnd else { throw Malformed() }
        return nil
      }
      let size = min(chunkSize, left)
      let box = try stored.take(size + ForeignSeal.overhead)
      let number = index | (version == 2 && size == left ? ObscuraStream.endMark : 0)
      (left, index) = (left - size, index + 1)
      return try ObscuraStream.open(box[...], numbered: number, prefix, key: key)[...]
    }
  }
}
