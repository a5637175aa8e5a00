import CofferCredentials
import CofferModel
import CofferSystem

extension Importer {
  /// Takes the accounts in one part of an export of Google Authenticator.
  func migration(_ uri: CodeURI, at place: String) throws {
    guard let text = try? uri.parameter("data", plusIsSpace: false),
      // A space is a plus sign that some program has taken for one.
      let bytes = [UInt8](base64: String(text.map { $0 == " " ? "+" : $0 })),
      let payload = try? Protobuf(bytes[...]), !payload.all(1).isEmpty
    else {
      return try record(place) {
        throw CofferError.damagedFile(
          "This export of Google Authenticator is cut short or altered.")
      }
    }
    for (index, bytes) in payload.all(1).enumerated() {
      let account = try? Protobuf(bytes)
      try record("\(place), account \(index + 1)", titled: account?[text: 2]) {
        guard let account else { throw Malformed() }
        return ImportedRecord(try OneTimeCode(migrating: account))
      }
    }
    batches.note(part: payload[4], of: payload[3], batch: payload[5], in: fileName)
  }
}

extension OneTimeCode {
  /// From the message `OtpParameters`. In each of its enumerations, 0 is the usual value.
  fileprivate init(migrating account: Protobuf) throws {
    func choice(_ field: Int, _ names: String...) -> String {
      names.indices.contains(account[field]) ? names[account[field]] : "?"
    }
    let (name, issuer) = (account[text: 2], account[text: 3])
    try self.init(
      kind: choice(6, "totp", "hotp", "totp"),
      secret: Base32(encoding: account.all(1).last ?? []).text,
      algorithm: choice(4, "SHA1", "SHA1", "SHA256", "SHA512"), digits: choice(5, "6", "6", "8"),
      counter: String(account[7]), label: AccountLabel(issuer: issuer, name: name))
    // The app counts on before it makes a code, so what it stores is the counter of the last.
    if kind == .hotp { self = try with(counter: counter + 1) }
  }
}

/// A message in the wire format of Protocol Buffers. A field that is not there is 0 or empty.
private struct Protobuf {
  private var numbers: [Int: Int] = [:]
  private var blobs: [Int: [ArraySlice<UInt8>]] = [:]

  init(_ bytes: ArraySlice<UInt8>) throws {
    var reader = ByteReader(bytes)
    func varint() throws -> Int {
      var value = 0
      for shift in stride(from: 0, to: 64, by: 7) {
        let byte = try reader.byte()
        value |= Int(byte & 0x7f) &<< shift
        if byte < 0x80 { return value }
      }
      throw Malformed()
    }
    while !reader.isAtEnd {
      let key = try varint()
      switch key & 7 {
      case 0: numbers[key >> 3] = try varint()
      case 1: try reader.skip(8)
      case 2:
        let count = try varint()
        guard (0...bytes.count).contains(count) else { throw Malformed() }
        blobs[key >> 3, default: []].append(try reader.raw(count))
      case 5: try reader.skip(4)
      default: throw Malformed()
      }
    }
  }

  subscript(field: Int) -> Int { numbers[field] ?? 0 }

  subscript(text field: Int) -> String { all(field).last?.text ?? "" }

  func all(_ field: Int) -> [ArraySlice<UInt8>] { blobs[field] ?? [] }
}
