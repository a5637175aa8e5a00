import CofferCodecs
import CofferCredentials
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

@testable import CofferExchange

extension Parser {
  static let credentials = [
    Parser(
      "otpauth-uri",
      seeds: [
        "otpauth://totp/A%3Ab?secret=JBSWY3DP&period=30&digits=8&algorithm=SHA256",
        "otpauth://hotp/a?secret=MY&counter=1",
      ]
      .map { Array($0.utf8) }
    ) { _ = try OneTimeCode(parsing: String(decoding: $0, as: UTF8.self)) },
    Parser("passkey", seeds: [Array("passkey://example.org?id=AA&handle=AA&key=AA&counter=1".utf8)])
    {
      _ = try Passkey(parsing: String(decoding: $0, as: UTF8.self))
    },
    Parser("ssh-agent", seeds: [[11], [13, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2]]) {
      _ = SSHAgentProtocol.reply(to: $0) { [] }
    },
  ]

  /// No password is given, so an encrypted export is read as far as its key derivation. What is inside
  /// is read by the parser of the same program's plain export.
  static let importers = (ImportFormat.all + [.unread]).map {
    $0.name == "pass" ? passEntry : importer($0)
  }

  /// What gpg gives back for one file of a password store.
  private static let passEntry = Parser(
    "import-pass",
    seeds: [
      "hunter2\n---\nlogin: ann\nurl: https://example.org\nPIN: 1234\n\nA note\n",
      "otpauth://totp/a?secret=JBSWY3DP\ntotp: //hotp/b?secret=MY&counter=1\nnotes: x\n",
    ]
    .map { Array($0.utf8) }
  ) { bytes in
    let importer = Importer(Importer.Options())
    try importer.record("fuzz") { try ImportedRecord(pass: ByteRegion(bytes), title: "fuzz") }
    _ = importer.items.encoded
  }

  private static func importer(_ format: ImportFormat) -> Parser {
    Parser("import-\(format.name)", seeds: try seeds(of: format)) { bytes in
      var options = Importer.Options()
      options.format = format
      let importer = Importer(options)
      let file = try ImportFile(name: "fuzz", region: ByteRegion(zippedIfNamed(bytes)))
      _ = format.recognizes(file)
      try importer.read(file.name) { file }
      try importer.contents().skipRest()
      _ = importer.items.encoded
    }
  }

  /// The samples in a format, with the files of a ZIP archive also by themselves, each after its name.
  private static func seeds(of format: ImportFormat) throws -> [[UInt8]] {
    var own: [UInt8] = []
    _ = try Exporter(Dump(of: stocked().vault).visit, as: .json, Exporter.Options()) { own += $0 }
    let folders = ["passwords", "authenticators"].compactMap { samplesFolder?.appending($0) }
    let all = try folders.flatMap { folder in
      try DiskFiles().list(folder).map { try DiskFiles().readAll(folder.appending($0)) }
    }
    let files = try (all + [own] + importSeeds).map {
      try ImportFile(name: "seed", region: ByteRegion($0))
    }
    .filter(format.recognizes)
    var seeds = try [noise(60)] + files.map { try $0.bytes() }
    for file in files {
      for entry in file.entries where !entry.isEncrypted {
        let name: [UInt8] = [0] + Array(entry.path.utf8) + [0]
        seeds.append(try name + file.zip().open(entry).take(entry.size))
      }
    }
    return seeds
  }

  /// Turns a zero, a name, a zero and content into a ZIP archive whose checksum fits.
  private static func zippedIfNamed(_ bytes: [UInt8]) -> [UInt8] {
    guard bytes.first == 0, let end = bytes.dropFirst().prefix(200).firstIndex(of: 0) else {
      return bytes
    }
    let (name, content) = (Array(bytes[1..<end]), Array(bytes[(end + 1)...]))
    func little(_ values: Int..., size: Int) -> [UInt8] {
      values.flatMap { value in (0..<size).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
    }
    let crc = content.reduce(0xffff_ffff) { crcTable[($0 ^ Int($1)) & 255] ^ $0 >> 8 }
    var facts =
      little(20, 0, 0, 0, 33, size: 2) + little(~crc, content.count, content.count, size: 4)
    facts += little(name.count, 0, size: 2)
    let entry: [UInt8] = [80, 75, 3, 4] + facts + name + content
    let listing: [UInt8] =
      [80, 75, 1, 2, 20, 0] + facts + little(0, size: 7) + little(0, size: 7) + name
    let closing: [UInt8] =
      [80, 75, 5, 6, 0, 0, 0, 0, 1, 0, 1, 0] + little(listing.count, entry.count, size: 4)
    return entry + listing + closing + [0, 0]
  }

  private static let crcTable = (0..<256).map { byte in
    (0..<8).reduce(byte) { value, _ in value & 1 == 1 ? 0xedb8_8320 ^ value >> 1 : value >> 1 }
  }
}
