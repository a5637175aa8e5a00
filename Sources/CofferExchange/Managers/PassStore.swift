import CofferCredentials
import CofferModel
import CofferSystem

extension ImportFormat {
  /// The folder of `pass` or gopass, or one inside it: a file that gpg encrypted for each entry.
  static let pass = ImportFormat("pass") { file in
    file.folder.flatMap { try? PassStore($0).files.contains { $0.name.hasSuffix(".gpg") } } == true
  } read: { file, importer in
    guard let folder = file.folder else { throw CofferError.notThatFormat }
    let gpg = GnuPG(for: importer)
    for (names, name, path) in try PassStore(folder).files {
      let place = (names + [name]).joined(separator: "/")
      guard name.hasSuffix(".gpg") else {
        importer.warn(
          Message(
            "'\(place.utf8.printable)' is not an entry of the store, so it was left out.",
            remedy: .storeAsItIs))
        continue
      }
      try importer.record(place) {
        let sealed = try ImportFile(at: path, until: importer.options.stop).region()
        var record = try ImportedRecord(pass: gpg.decrypt(sealed), title: String(name.dropLast(4)))
        record.folder = names
        record.modified = try DiskFiles().status(of: path, followingLinks: true)?.modified
        return record
      }
    }
  }
}

/// The files under a folder, without the hidden ones, which are git's and the store's own.
private struct PassStore {
  private(set) var files: [(folder: [String], name: String, path: FilePath)] = []
  private var seen: Set<FileStatus.Identity> = []

  init(_ top: FilePath) throws { try gather(top, names: []) }

  private mutating func gather(_ folder: FilePath, names: [String]) throws {
    let disk = DiskFiles()
    guard let identity = try disk.status(of: folder, followingLinks: true)?.identity,
      seen.insert(identity).inserted
    else { return }
    for bytes in try disk.list(folder).sorted(by: { $0.lexicographicallyPrecedes($1) }) {
      let (name, path) = (bytes[...].text, folder.appending(bytes))
      switch try disk.status(of: path, followingLinks: true)?.kind {
      case .folder: if !name.hasPrefix(".") { try gather(path, names: names + [name]) }
      case .other: break
      default:
        if !name.hasPrefix(".") || name.hasSuffix(".gpg") { files.append((names, name, path)) }
      }
    }
  }
}

extension ImportedRecord {
  /// The first line is the password. Below it, `name: value` is a field, and the rest is notes.
  init(pass entry: ByteRegion, title: String) throws {
    let bytes = try entry.bytes(in: 0..<Change.valueLimit)
    guard bytes.count == entry.size, let text = String(validating: bytes, as: UTF8.self),
      !bytes.contains(0)
    else {
      self.init(.file, title: title)
      content = try Payload(entry)
      return
    }
    self.init(title: title)
    var (notes, settings) = ([String](), [String: (name: String, value: String)]())
    for (index, line) in text.lines.enumerated() {
      if line.hasPrefix("otpauth://") {
        setCode(line)
      } else if index == 0 && !line.hasPrefix("otp_secret: ") {
        set("password", line)
      } else if let (name, value) = line.parted(by: ": "), name.first?.isLetter == true,
        words(name).count <= 3, !value.isEmpty
      {
        switch name.slug {
        case "login", "user", "username": setUsername(value, called: name)
        case "url", "website", "site": urls.append(value)
        case "otp", "totp", "otpauth": setCode(value.hasPrefix("//") ? "otpauth:" + value : value)
        case let slug where Self.codeSettings.contains(slug) && settings[slug] == nil:
          settings[slug] = (name, value)
        case "notes", "note", "comment", "comments": notes.append(value)
        default: add(name, value, kind: FieldKind(called: name))
        }
      } else if index > 1 || line != "---" {
        notes.append(line)
      }
    }
    setCode(settings: settings)
    while notes.last == "" { notes.removeLast() }
    set("notes", notes.drop(while: \.isEmpty).joined(separator: "\n"))
  }

  /// The lines in which the first versions of pass-otp kept a code.
  private static let codeSettings = words(
    "otpsecret totpsecret otptype otpalgorithm otpdigits otpperiod otpcounter")

  /// Makes a code of such lines. If they give none, they stay as fields.
  private mutating func setCode(settings: [String: (name: String, value: String)]) {
    var rest = settings
    if let secret = rest.removeValue(forKey: "otpsecret") ?? rest.removeValue(forKey: "totpsecret")
    {
      let label = AccountLabel(issuer: title, account: username)
      setCode(written: secret.value) {
        let code =
          try secret.value.contains("://")
          ? OneTimeCode(parsing: secret.value)
          : OneTimeCode(
            kind: rest["otptype"]?.value, secret: secret.value,
            algorithm: rest["otpalgorithm"]?.value, digits: rest["otpdigits"]?.value,
            period: rest["otpperiod"]?.value, counter: rest["otpcounter"]?.value, label: label)
        rest = rest.filter { $0.key == "totpsecret" }
        return code
      }
    }
    for (name, value) in Self.codeSettings.compactMap({ rest[$0] }) { add(name, value) }
  }
}
