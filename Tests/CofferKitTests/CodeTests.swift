import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

struct CodeTests {
  /// The account of RFC 4226, and its first codes.
  private static let uri = "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
  private static let codes = ["755224", "287082", "359152", "969429", "338314"]

  let device = TestDevice()
  let vault: Vault

  init() throws {
    vault = try device.create()
    try vault.add("token", type: .otp, [.secret(Self.uri)])
  }

  @Test func aCounterIsDurableWhenItsCodeIsGiven() throws {
    #expect(try vault.code(of: "token").text == Self.codes[0])
    let after = try device.afterPowerCut(.everythingUnsynced).unlock()
    #expect(try after.code(of: "token").text == Self.codes[1])
    #expect(try after.text(in: "token").hasSuffix("&counter=2"))
  }

  @Test func countersMergeByTheirMaximum() throws {
    let (ahead, behind) = (device.copy(), device.copy())
    behind.clock.advance(seconds: 100)
    for _ in 0..<3 { _ = try ahead.unlock().code(of: "token") }
    for name in ["a", "b", "c", "d"] { try behind.unlock().edit("token", [.username(name)]) }
    _ = try behind.unlock().code(of: "token")
    try behind.overlay(ahead)
    let merged = try behind.unlock()
    #expect(try merged.item(at: "token").conflicts.isEmpty)
    #expect(try merged.code(of: "token").text == Self.codes[3])
  }

  @Test func eachSecretKeepsItsOwnCount() throws {
    for _ in 0..<2 { _ = try vault.code(of: "token") }
    try vault.edit("token", [.secret("otpauth://hotp/a?secret=MZXW6")])
    #expect(try vault.code(of: "token").counter == 0)
    _ = try vault.restore(revision: 1, of: "token")
    #expect(try vault.code(of: "token").text == Self.codes[2])
  }

  @Test func onlyAnOrderTurnsACounterBack() throws {
    try vault.edit("token", [.secret(Self.uri + "&counter=3")])
    #expect(try vault.code(of: "token").text == Self.codes[3])
    try vault.edit("token", [.secret(Self.uri + "&counter=2")])
    #expect(try vault.code(of: "token").text == Self.codes[4])
    #expect(try vault.code(of: "token", counter: 0).text == Self.codes[0])
    #expect(try vault.code(of: "token").text == Self.codes[1])
  }

  @Test func aRefusalUsesUpNothing() throws {
    #expect(failure { try vault.code(of: "token", at: 59) }?.kind == .invalid)
    #expect(failure { try vault.code(of: "token", counter: .max - 1) }?.kind == .invalid)
    #expect(failure { try vault.edit("token", [.secret("totp://junk")]) }?.kind == .invalid)
    #expect(try vault.history(of: "token", reveal: false).count == 1)
  }

  @Test func aLoginMayHaveACode() throws {
    try vault.add("login", [.secret("pw")])
    #expect(failure { try vault.code(of: "login") }?.kind == .notFound)
    try vault.edit("login", [.field("TOTP", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq")])
    let code = try vault.code(of: "login", at: 59)
    #expect(code.text == Self.codes[1] && code.secondsLeft == 1)
  }
}
