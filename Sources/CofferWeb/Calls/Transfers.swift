import CofferAgent
import CofferCrypto
import CofferExchange
import CofferFront
import CofferHTTP
import CofferKit
import CofferMedia
import CofferServing
import CofferSystem

extension Call {
  /// What an element or a link fetches. It cannot send a header, so the visit is in the address.
  static let downloads: [String: @Sendable (Call, HTTPRequest) throws -> Response] = [
    "file": { try $0.file(for: $1) },
    "copy": { try $0.copyWithoutLocation(for: $1) },
    "thumbnail": { call, _ in
      let found = try call.vault.perform(GetThumbnails(of: [call.text("id")])).compactMap(\.self)
      return found.first.map { Response(type: "image/jpeg", .bytes($0)) } ?? Response(404)
    },
    "preview": { try $0.preview(for: $1) },
    "playback": { call, _ in
      Response(json: try call.vault.perform(GetPlayback(of: call.path())).json)
    },
    "segment": { call, _ in
      let request = try ReadSegment(call.segment, of: call.path(), player: call.number("player"))
      return try Response(segmentFrom: { try call.vault.perform(request, to: $0) })
    },
    "authority": { call, _ in
      Response(type: "application/octet-stream", .bytes(try call.authorityFile()))
    },
    "sheet": { call, _ in
      let sheet = try EmergencySheet(
        words: call.secretKeyWords(), store: call.store.folder,
        copies: call.vault.perform(GetCopies()), made: SystemClock().now)
      return Response(type: "application/pdf", .bytes(sheet.document))
    },
  ]

  /// Calls whose body is a file. Their arguments are in the address.
  static let uploads: [String: @Sendable (Call, Body) throws -> JSON] = [
    "files": { try $0.storeFiles($1) },
    "attachment": { call, body in
      let request = try AttachStream(
        named: Name(call.bytes("name")), to: call.path(), date: call.date)
      return try call.watchedVault.perform(request, from: body.read).json
    },
    "import": { try $0.importing($1) },
    "takeout": { try $0.importTakeoutPart($1) },
    "qr": { call, body in
      let stop = try call.vault.monitor.cancellation
      return .string(try QRPicture.onlyCode(in: body.readAll(limit: sizeLimit)[...], until: stop))
    },
  ]
}

extension Call {
  private static let keyLimit = 2 << 30

  /// When an upload was last modified.
  fileprivate var date: Timestamp? {
    get throws { has("date") ? Timestamp(Instant(seconds: Int64(try number("date")))) : nil }
  }

  /// A file or an attachment.
  fileprivate func file(for request: HTTPRequest) throws -> Response {
    let (id, name) = (try path(), form["attachment"].map { Name($0) })
    return try Response(
      to: request, from: DownloadLease(for: self).connect, file: stored,
      read: { try $0.perform(ReadFile(id, attachment: name, range: $1), to: $2) })
  }

  fileprivate func copyWithoutLocation(for request: HTTPRequest) throws -> Response {
    let (id, name) = (try path(), attachmentName)
    let lease = DownloadLease(for: self)
    guard let copy = try lease.connect().perform(PrepareCopy(of: id, attachment: name)) else {
      return Response(404)
    }
    return try Response(
      to: request, from: lease.connect, file: stored, preview: copy.download,
      read: { try $0.perform(ReadCopy(of: id, attachment: name, range: $1), to: $2) })
  }

  fileprivate func preview(for request: HTTPRequest) throws -> Response {
    let id = try path()
    let preview = try vault.perform(GetPreview(of: id))
    return try Response(
      to: request, from: { try vault }, file: stored, preview: preview,
      read: { try $0.perform(ReadPreview(of: id, range: $1), to: $2) })
  }

  @Sendable private func stored(in vault: AgentClient) throws -> Item.File {
    let item = try vault.perform(GetDetails(of: path(), reveal: false)).item
    let name = form["attachment"].map { Name($0) }
    guard
      let file = name == nil ? item.content : item.attachments.first(where: { $0.fileName == name })
    else { throw CofferError(.notFound, "There is no such file. Reload the page.") }
    return file
  }

  /// The body is the file's password, its key file and the file, so that no secret is in the address.
  fileprivate func importing(_ body: Body) throws -> JSON {
    let (vault, name) = (try watchedVault, try text("name"))
    let rest = ByteStream(filledBy: body.read)
    func take(_ size: String) throws -> [UInt8]? {
      let count = try number(size)
      guard (0...Self.keyLimit).contains(count) else {
        throw CofferError(
          .invalid,
          "A key file may have at most \(Self.keyLimit >> 30) GiB. Check that this is the one.")
      }
      return count == 0 ? nil : try rest.take(count)
    }
    var options = Importer.Options()
    let password = try take("passwordSize")
    options.password = { _, tries in tries == 0 ? SecretBytes(copying: password ?? []) : nil }
    options.keyFile = try take("keySize")
    options.columns = zip(form.all("field"), form.all("column")).map {
      (String(decoding: $0, as: UTF8.self), String(decoding: $1, as: UTF8.self))
    }
    options.folder = try destination
    options.encoding = form["encoding"]?.printable
    options.stop = vault.monitor.cancellation
    let importer = Importer(options)
    try importer.read(name) { try ImportFile(name: name, stream: rest) }
    let report = try importer.finish { vault }
    if let error = report.fileFailure { throw error }
    return report.json(\.forApp)
  }
}
