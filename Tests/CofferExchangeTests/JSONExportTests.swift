import CofferExchange
import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

struct JSONExportTests {
  typealias Object = [String: Any]

  let device = TestDevice()
  let vault: Vault

  init() throws { vault = try device.create() }

  /// The export as another parser reads it.
  private func export(includesFiles: Bool = true) throws -> (
    items: [Object], failures: [CofferError]
  ) {
    var bytes: [UInt8] = []
    var options = Exporter.Options()
    options.includesFiles = includesFiles
    let export = try Exporter(Dump(of: vault).visit, as: .json, options) { bytes += $0 }.report
    let items = try #require(JSONSerialization.jsonObject(with: Data(bytes)) as? [Object])
    #expect(items.count == export.count)
    return (items, export.failures)
  }

  private func content(of object: Object?) -> [UInt8]? {
    (object?["content"] as? String).flatMap { Data(base64Encoded: $0) }.map(Array.init)
  }

  @Test func anEmptyVaultIsAnEmptyArray() throws { #expect(try export().items.isEmpty) }

  @Test func everyFieldIsThere() throws {
    let text = "\"quoted\"\\ \n\u{1b} e\u{301} 🔑"
    try device.files.put(noise(10), at: "/scan")
    try vault.add(#"Work/a\/b"#, [.secret("old"), .attach(file: "/scan")])
    let added = try vault.edit(
      #"Work/a\/b"#,
      [
        .secret(text), .username("ann"), .addURL("u"), .addTag("t"), .favorite(true),
        .field("raw", bytes: [0xff]),
      ])
    let item = try #require(export().items.first)
    let expected = [
      "id": added.id, "path": #"Work/a\/b"#, "title": "a/b", "type": "login", "username": "ann",
      "created": "2026-01-01T00:00:00Z", "modified": "2026-01-01T00:00:00Z",
    ]
    #expect(item.compactMapValues { $0 as? String } == expected)
    #expect(item["urls"] as? [String] == ["u"] && item["tags"] as? [String] == ["t"])
    #expect(item["favorite"] as? Bool == true)
    let fields = try #require(item["fields"] as? Object)
    #expect((fields["password"] as? String)?.utf8.elementsEqual(text.utf8) == true)
    #expect(fields["raw"] as? [String: String] == ["base64": "/w=="])
    #expect(content(of: (item["attachments"] as? [Object])?.first) == noise(10))
    let history = try #require(item["history"] as? [Object])
    #expect(history.map { $0["fields"] as? [String: String] } == [["password": "old"]])
  }

  @Test func eachVersionOfAFileIsThereOnce() throws {
    try vault.put(noise(70_001), at: "f")
    try vault.edit("f", [.addTag("t")])
    try vault.put([], at: "f", replacing: true)
    let item = try #require(export().items.first)
    let history = try #require(item["history"] as? [Object])
    #expect((history + [item]).map(content) == [nil, noise(70_001), []])
    #expect(try export(includesFiles: false).items.map(content) == [nil])
  }

  @Test func theTrashAndEmptyFoldersAreThereButNotWhatIsPurged() throws {
    for path: ItemPath in ["Empty/purged", "trashed"] { try vault.add(path, []) }
    try vault.remove(["Empty/purged"], purging: true)
    try vault.remove(["trashed"])
    let items = try export().items
    #expect(items.map { $0["path"] as? String } == ["Empty", "trashed"])
    #expect(items.map { $0["trashed"] != nil } == [false, true])
  }

  @Test func aDamagedFileIsNamedAndTheRestIsWhole() throws {
    let before = Set(device.blocks)
    try vault.put(noise(100), at: "bad")
    let candidates = Set(device.blocks).subtracting(before)
    try vault.put(noise(100), at: "good")
    for path in candidates.intersection(device.blocks) {
      try device.files.flipByte(of: path, at: 0)
    }
    let (items, failures) = try export()
    #expect(items[0]["content"] is NSNull && content(of: items[1]) == noise(100))
    #expect(failures.count == 1 && failures[0].description.hasPrefix("'bad' is damaged"))
  }

  @Test func aSinkThatFailsFailsTheExport() throws {
    try vault.put(noise(100_000), at: "f")
    #expect(throws: (any Error).self) {
      try Exporter(Dump(of: vault).visit, as: .json, Exporter.Options()) { _ in
        throw SystemError(code: ENOSPC, action: "write")
      }
    }
  }
}
