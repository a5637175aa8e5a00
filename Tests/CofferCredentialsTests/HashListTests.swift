import CofferCredentials
import CofferSystem
import CofferTestSupport
import Testing

@Suite struct HashListTests {
  private static let all = (0..<3000).map { PasswordHash(of: Array("\($0)".utf8)) }.sorted()
  /// Every other hash is listed, and the count is its place.
  private static let lines = stride(from: 1, to: all.count - 1, by: 2).map {
    String(decoding: all[$0].digits, as: UTF8.self) + ":\($0)"
  }
  private static let asked = [0, 1, 2, 3, 1500, 1501, 2996, 2997, 2998, 2999]
  private static let expected: [Int?] = [0, 1, 0, 3, 0, 1501, 0, 2997, 0, 0]

  private func look(in text: String, scanLimit: Int) throws -> (counts: [Int?], failure: String?) {
    let files = SimulatedFiles()
    try files.put(Array(text.utf8), at: "/list")
    var list = HashList(at: "/list", in: files, until: .never)
    list.scanLimit = scanLimit
    var (counts, failure): ([PasswordHash: Int], String?) = ([:], nil)
    let hashes = Self.asked.map { Self.all[$0] }
    do { try list.look(up: hashes, into: &counts) } catch { failure = "\(error)" }
    return (hashes.map { counts[$0] }, failure)
  }

  @Test(arguments: [0, 1 << 20], ["\n", "\r\n"])
  func aListIsReadInAnyOrderAndCase(scanLimit: Int, end: String) throws {
    var random = SeededGenerator(seed: 1)
    for text in [
      Self.lines.joined(separator: end),
      "\u{feff}" + Self.lines.map { $0.lowercased() + end }.joined(),
      Self.lines.shuffled(using: &random).joined(separator: end),
      (Self.lines.dropFirst() + [Self.lines[0]]).joined(separator: end) + end,
    ] {
      let (counts, failure) = try look(in: text, scanLimit: scanLimit)
      #expect(counts == Self.expected && failure == nil)
    }
  }

  @Test func whatADownloadLacksIsNotCalledSafe() throws {
    let (counts, failure) = try look(in: Self.lines[..<1000].joined(separator: "\n"), scanLimit: 0)
    #expect(counts == [nil, 1, 0, 3, 0, 1501, nil, nil, nil, nil])
    #expect(failure?.contains("is missing") == true)
  }

  @Test(
    arguments: [0, 1 << 20], ["", "\n\n", "8846F7EAEE8FB117AD06BDD830B7586C:3\n", "7z\u{bc}\u{af}"])
  func whatIsNoListSettlesNothing(scanLimit: Int, text: String) throws {
    let (counts, failure) = try look(in: text, scanLimit: scanLimit)
    #expect(counts.allSatisfy { $0 == nil } && failure != nil)
  }
}
