import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct ForgettingTests {
  private func passwords(of path: ItemPath, in vault: Vault) throws -> [String] {
    try vault.history(of: path, reveal: true).map {
      String(decoding: $0.fields.first { $0.name == "password" }?.value ?? [], as: UTF8.self)
    }
  }

  @Test(arguments: [
    (0, ["4"]), (1, ["3", "4"]), (2, ["2", "3", "4"]), (9, ["1", "2", "3", "4"]),
  ])
  func theLastVersionsStay(kept: Int, left: [String]) throws {
    let device = TestDevice()
    let vault = try device.create()
    try vault.add("mail", [.secret("1"), .field("username", "ann")])
    for number in 2...4 {
      device.clock.now = device.clock.now.adding(seconds: 60)
      try vault.edit("mail", [.secret("\(number)")])
    }
    let before = try vault.item(at: "mail")
    device.clock.now = device.clock.now.adding(seconds: 60)
    #expect(try vault.forgetHistory(of: "mail", keeping: kept) == 4 - left.count)
    #expect(try vault.forgetHistory(of: "mail", keeping: kept) == 0)
    let again = try device.unlock()
    #expect(try passwords(of: "mail", in: again) == left && again.item(at: "mail") == before)
    try again.restore(revision: 1, of: "mail")
    #expect(
      try again.text(in: "mail") == left[0] && again.text(of: "username", in: "mail") == "ann")
  }

  @Test(arguments: [0, 20_000]) func nothingOfThemStaysInTheStore(padding: Int) throws {
    let device = TestDevice()
    let vault = try device.create()
    try vault.add(
      "mail", [.secret("leaked" + String(repeating: " ", count: padding)), .addTag("odd-tag")])
    try vault.put(Array("old content".utf8), at: "file")
    try vault.fold()
    try vault.edit("mail", [.secret("present"), .removeTag("odd-tag")])
    try vault.put(Array("new content".utf8), at: "file", replacing: true)
    let canaries = ["leaked", "odd-tag", "old content", "present", "new content"]
    #expect(try Onlooker(at: device.copy()).finds(canaries) == canaries)
    for path: ItemPath in ["mail", "file"] { try vault.forgetHistory(of: path) }
    #expect(try Onlooker(at: device.copy()).finds(canaries) == ["present", "new content"])
    #expect(try vault.files(.data).count == 1)
  }

  @Test func anEnvelopeWithThemLeavesItsSegment() throws {
    var vault = try TestDevice().create()
    try vault.add("F/mail", [.secret("leaked")])
    try vault.protect(folder: "F", with: Password("folder password"))
    vault = try vault.proceed(OpenFolders(with: Password("folder password")))
    try vault.fold()
    try vault.edit("F/mail", [.secret("present")])
    let before = try vault.files(.segment)
    try vault.forgetHistory(of: "F/mail")
    #expect(try passwords(of: "F/mail", in: vault) == ["present"])
    #expect(try Set(vault.files(.segment)).intersection(before).count < before.count)
  }
}
