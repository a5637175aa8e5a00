import CofferCodecs
import CofferCrypto
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferExchange

/// What is read in parts is read alike wherever the parts end.
struct StreamingTests {
  private func stream(_ bytes: [UInt8], inPartsOf size: Int) -> ByteStream {
    let whole = ByteStream(bytes[...])
    return ByteStream { try whole.next(atMost: size) }
  }

  private func all(of stream: ByteStream) throws -> [UInt8] {
    var bytes: [UInt8] = []
    try stream.forEachPart { bytes += $0 }
    return bytes
  }

  @Test(arguments: 1...13) func json(partSize: Int) throws {
    func read(_ text: String) throws -> String {
      let whole = UTF8Text(region: ByteRegion(Array(text.utf8)))
      var reader = JSONReader(stream(Array(text.utf8), inPartsOf: partSize), of: whole)
      return try reader.value().bytes.text
    }
    let text = #" { "a\"é" : [12345, -1.5e3,true , null,"\ud83d\udd11\/\\ 🔑", ""], "": {} }"#
    #expect(try read(text) == #"{"a\"é": [12345, -1.5e3, true, null, "🔑/\\ 🔑", ""], "": {}}"#)
    #expect(
      failure { try read("[1,\n2,\n3 4]") }?.description.contains("line 3, at byte 10") == true)
  }

  @Test(arguments: 1...6) func base64(partSize: Int) throws {
    func decode(_ text: String) throws -> [UInt8]? {
      var (decoder, bytes) = (Base64Decoder(), [UInt8]())
      try stream(Array(text.utf8), inPartsOf: partSize).forEachPart { bytes += decoder.decode($0) }
      return decoder.isSound ? bytes : nil
    }
    #expect(try decode("Zm9v\nYmFy Zm9vYg==") == Array("foobarfoob".utf8))
    for flawed in ["Zm9vY", "Zg==Zm9v", "Zm9v*m9v"] { #expect(try decode(flawed) == nil) }
  }

  @Test(arguments: [1, 1000, 1 << 20]) func gzip(partSize: Int) throws {
    let plain = noise(3000) + [UInt8](repeating: 0, count: 600_000)
    let packed = try Gzip.pack(plain[...])
    #expect(try all(of: Gzip.unpack(stream(packed, inPartsOf: partSize))) == plain)
    #expect(throws: CodecError.self) {
      try Gzip.unpack(stream(packed.dropLast(), inPartsOf: partSize)).skipRest()
    }
  }

  /// From `openssl enc -aes-256-cbc`, with a key and an IV of zeros.
  @Test(arguments: [1, 7, 16, 17, 48]) func cbc(partSize: Int) throws {
    let sealed = try #require(
      [UInt8](
        hex:
          "ba3d5c0fb35e7862eba8ce41dcf76b4e858a3fde919a9dd898340baeea21be32ce2968095507d9bd6b89dbd607b7b803"
          .utf8))
    let plain = ForeignCipher.aes.decrypt(
      stream(sealed, inPartsOf: partSize),
      key: SecretBytes(copying: [UInt8](repeating: 0, count: 32)),
      iv: [UInt8](repeating: 0, count: 16))
    #expect(try all(of: plain).text == "Three blocks of text, with their padding")
  }

  @Test func aCharacterMayLieAcrossTwoPartsButAFlawIsFound() throws {
    let text = [10] + [UInt8](repeating: 32, count: ByteRegion.partSize - 3) + Array("🔑\n".utf8)
    #expect(try all(of: UTF8Text(region: ByteRegion(text)).stream()) == text)
    let flawed = UTF8Text(region: ByteRegion(text + [0xe9, 32]))
    #expect(failure { try flawed.stream().skipRest() }?.reason == .encodingNeeded(line: 3))
  }

  @Test func aStreamThatHasFailedGivesNothingMore() {
    var count = 0
    let stream = ByteStream {
      count += 1
      guard count > 1 else { throw Malformed() }
      return [1]
    }
    for _ in 0..<2 { #expect(throws: Malformed.self) { try stream.next() } }
  }

  @Test func aFileThatChangesBetweenItsTwoReadingsImportsNothing() throws {
    let device = TestDevice()
    let (vault, importer) = (try device.create(), Importer(Importer.Options()))
    let file = #"{"path": "f", "type": "file", "fields": {}, "size": 60000, "content": ""#
    var text = Array(("[" + file + noise(60_000).base64 + "\"}]").utf8)
    let region = ByteRegion(size: text.count) { Array(text[$0]) }
    try importer.read("export") { try ImportFile(name: "export", region: region) }
    text[text.count - 9] = text[text.count - 9] == 65 ? 66 : 65
    let blocks = device.blocks
    #expect(failure { try importer.finish { vault } } == .changedWhileRead)
    #expect(try vault.paths() == [] && Set(device.blocks) == Set(blocks))
  }
}
