import CofferSystem
import CofferTestSupport
import Testing

struct EncodingTests {
  /// A value with every kind of part.
  struct Record: BinaryCoded, Equatable {
    enum Colour: UInt8 {
      case red = 1
      case green
    }

    var flag = true
    var colour = Colour.green
    var word: UInt64 = 0x0102_0304_0506_0708
    var number = 300
    var blob: [UInt8] = [0xff]
    var text = "\u{e9}"
    var time = Instant(seconds: -1, nanoseconds: 5)
    var children: [Record] = []

    init() {}

    init(_ random: inout SeededGenerator, depth: Int = 2) {
      flag = .random(using: &random)
      word = random.next()
      number = Int(random.next() >> (8 + random.number(below: 56)))
      blob = random.bytes(random.number(below: 200))
      text = String(decoding: random.bytes(5), as: UTF8.self)
      time = Instant(
        seconds: .random(in: .min ... .max, using: &random),
        nanoseconds: .random(in: 0..<1_000_000_000, using: &random))
      children = (0..<depth).map { _ in Record(&random, depth: depth - 1) }
    }

    init(from reader: inout ByteReader) throws {
      flag = try reader.flag()
      colour = try reader.choice()
      word = try reader.word()
      number = try reader.number()
      blob = Array(try reader.blob())
      text = try reader.text()
      time = try reader.time()
      children = try reader.list()
    }

    func write(to writer: inout ByteWriter) {
      writer.flag(flag)
      writer.byte(colour.rawValue)
      writer.word(word)
      writer.number(number)
      writer.blob(blob)
      writer.text(text)
      writer.time(time)
      writer.list(children)
    }
  }

  private func reader(_ digits: String) throws -> ByteReader {
    ByteReader(try #require([UInt8](hex: digits.utf8))[...])
  }

  @Test func theBytesAreFixed() {
    let parts = [
      "01", "02", "0102030405060708", "ac02", "01ff", "02c3a9", "ffffffffffffffff05", "00",
    ]
    #expect(Record().encoded.hex == parts.joined())
  }

  @Test func valuesComeBackFromAnyOffset() throws {
    var random = SeededGenerator(seed: 1)
    for offset in 0..<100 {
      let record = Record(&random)
      #expect(try Record(decoding: (random.bytes(offset) + record.encoded)[offset...]) == record)
    }
  }

  @Test func aValueCutShortOrLengthenedIsRefused() {
    var random = SeededGenerator(seed: 2)
    let bytes = Record(&random).encoded
    for count in bytes.indices {
      #expect(throws: Malformed.self) { try Record(decoding: bytes[..<count]) }
    }
    #expect(throws: Malformed.self) { try Record(decoding: (bytes + [0])[...]) }
  }

  @Test func anyBytesAreRefusedOrAreTheOneEncodingOfTheirValue() {
    var random = SeededGenerator(seed: 3)
    var parent = Record()
    parent.children = [Record()]
    var accepted = 0
    for _ in 0..<5000 {
      var bytes = parent.encoded
      let start = random.number(below: bytes.count)
      let end = min(bytes.count, start + random.number(below: 4))
      bytes.replaceSubrange(start..<end, with: random.bytes(random.number(below: 4)))
      guard let record = try? Record(decoding: bytes[...]) else { continue }
      accepted += 1
      #expect(record.encoded == bytes)
    }
    #expect((100..<4900).contains(accepted))
  }

  @Test(arguments: [(0, "00"), (127, "7f"), (128, "8001"), (1 << 56 - 1, "ffffffffffffff7f")])
  func numbers(value: Int, digits: String) throws {
    #expect(ByteWriter.encode { $0.number(value) }.hex == digits)
    var reader = try reader(digits)
    #expect(try reader.number() == value)
  }

  @Test(arguments: ["", "80", "8000", "ff8000", "808080808080808001"])
  func numbersThatAreUnfinishedPaddedOrTooLarge(digits: String) throws {
    var reader = try reader(digits)
    #expect(throws: Malformed.self) { try reader.number() }
  }

  @Test func impossiblePartsAreRefused() throws {
    let cases: [(String, (inout ByteReader) throws -> Any)] = [
      ("02", { try $0.flag() }), ("03", { try $0.choice() as Record.Colour }),
      ("01ff", { try $0.text() }), ("00000000000000008094ebdc03", { try $0.time() }),
      ("ffffffffffffff7f00", { try $0.blob() }), ("ffffffffffffff7f00", { try $0.count() }),
      ("00", { try $0.raw(-1) }),
    ]
    for (digits, read) in cases {
      var reader = try reader(digits)
      #expect(throws: Malformed.self, "\(digits)") { try read(&reader) }
    }
  }

  @Test func textIsKeptByteForByte() throws {
    let text = "\u{feff}e\u{301}\0\r\n"
    var reader = ByteReader(ByteWriter.encode { $0.text(text) }[...])
    #expect(try reader.text().utf8.hex == text.utf8.hex)
  }
}
