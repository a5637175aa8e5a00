import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

struct AuditTests {
  let device = TestDevice()

  @Test func ageIsThatOfThePasswordNotOfTheItem() throws {
    let vault = try device.create()
    for name in ["kept", "renewed"] { try vault.add(ItemPath(name), [.secret("first \(name)")]) }
    device.clock.advance(seconds: 400 * 86_400)
    try vault.edit("kept", [.username("ann"), .secret("first kept")])
    try vault.edit("renewed", [.secret("second")])
    let old = try vault.perform(AuditPasswords(withHashes: false)).older(
      thanSeconds: Audit.standardAge)
    #expect(old.map { "\($0.item.path) \($0.age / 86_400)" } == ["kept 400"])
  }

  @Test func aPasswordMadeOfItsAccountsNamesIsWeak() throws {
    let vault = try device.create()
    try vault.add("Qwvzkfjx", [.username("xq7zvk9pw@example.org"), .secret("xq7zvk9pwQwvzkfjx")])
    try vault.add("other", [.secret("xq7zvk9pwQwvzkfjx")])
    let audit = try vault.perform(AuditPasswords(withHashes: false))
    #expect(audit.weak.map { "\($0.item.path)" } == ["Qwvzkfjx"])
    #expect(audit.logins.allSatisfy { $0.hash == nil })
  }
}
