import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Synchronization
import Testing

@testable import CofferKit

/// Where and when the Secret Key is kept. `Tests/EndToEnd` has the tests with libfido2.
struct SecurityKeyTests {
  let port = Port()
  var device = TestDevice()
  let words: SecretKey

  init() throws {
    device.adjust = { [port] in $0.securityKeyPort = port }
    words = try device.create().secretKey
  }

  @Test func theLibraryAsksForTheTouchThroughItsMonitorAndForThePINThroughAClosure() throws {
    try add("blue", withPIN: true)
    let notices = Mutex<[String]>([])
    var store = device.store
    store.monitor.notice = { notice in notices.withLock { $0.append(notice) } }
    let password = Password(TestDevice.password)
    let refusal = #expect(throws: CofferError.self) { try store.unlock(with: password) }
    #expect(refusal?.reason == .securityKeyPINNeeded(name: "blue"))

    store = store.askingForSecurityKeyPIN { "PIN of \($0)" }
    // Once a vault is gone so are its keys, and the next unlocking takes a touch again.
    for _ in 0..<2 { #expect(try store.unlock(with: password).secretKey.words == words.words) }
    #expect(notices.withLock { $0 } == Array(repeating: "Touch the security key 'blue'.", count: 2))
  }

  @Test func aNewSecretKeyGoesBehindTheKeysThatTheOldOneHasNow() throws {
    for name in ["blue", "red", "lost"] { try add(name) }
    try device.open().perform(RemoveSecurityKey(named: "lost"))
    let old = try device.store.keyedHeaders()[0]
    port.plug(nil)
    let new = try replace(old)
    #expect(!hasPlainCopy(of: new.secret, on: device))

    for name in ["blue", "red"] {
      port.plug(name)
      #expect(Set(try device.store.keyedHeaders().map(\.header)) == [old.header, new.header])
      #expect(port.touches == 1)
    }
    try device.store.forget(old)
    #expect(try device.store.keyedHeaders().map(\.secret) == [new.secret])
    #expect(device.files.paths(under: "/state/security-keys").count == 1)
    let sealed = try #require(try device.store.secretKeys.sealed.sealed(new.secret))
    #expect(try sealed.open(with: Port.pair(of: "lost")) == nil)
  }

  @Test func withNoSecurityKeyANewSecretKeyGoesToTheKeystoreAndTheOldOneLeavesIt() throws {
    let old = try device.store.keyedHeaders()[0]
    let new = try replace(old)
    try device.store.forget(old)
    #expect(try device.store.keyedHeaders().map(\.secret) == [new.secret])
    #expect(!hasPlainCopy(of: old.secret, on: device))
  }

  @Test func theWordsOfAnotherHeaderOfTheStoreGoBehindItsKeysToo() throws {
    try add("blue")
    let new = try addHeader(like: device.store.keyedHeaders()[0])
    try device.store.remember(SecretKey(new.secret))
    #expect(!hasPlainCopy(of: new.secret, on: device))
    #expect(try device.store.keyedHeaders().count == 2)
  }

  @Test(arguments: [true, false])
  func aPowerCutWhileAddingOrRemovingLosesNothing(isAdding: Bool) throws {
    port.plug("blue")
    if !isAdding { try add("blue") }
    for step in 0... {
      let trial = device.copy()
      let vault = try trial.open()
      trial.files.inject(.powerCut, atStep: trial.files.steps + step)
      let isDone =
        isAdding
        ? (try? vault.perform(request("blue"))) != nil
        : (try? vault.perform(RemoveSecurityKey(named: "blue"))) != nil

      // After a kill, the next touch tidies up, and that must stand a power cut too.
      let killed = trial.copy()
      _ = try killed.store.keyedHeaders()
      let cuts = [Loss.everythingUnsynced, .seeded(step)]
      for after in cuts.map(trial.afterPowerCut) + cuts.map(killed.afterPowerCut) {
        #expect(try after.store.keyedHeaders().map(\.secret) == [words.secret], "step \(step)")
        let isBehindKey = try !after.store.securityKeys().isEmpty
        #expect(hasPlainCopy(of: words.secret, on: after) != isBehindKey, "step \(step)")
        #expect(!isDone || isBehindKey == isAdding, "step \(step)")
      }
      if !trial.files.faultFired { return #expect(isDone && step > 5) }
    }
  }

  @Test func whatTheDeviceReleasesForAPINOpensNothingWithoutTheSecretKey() throws {
    let released = SecretBytes.random(count: 32)
    let vault = try device.open()
    try QuickUnlock.pin.addSlot(under: released, to: vault)
    #expect(try device.store.open(vault.keyed.ticket(.pin, secret: released)).id == vault.id)
    let guess = KeyedHeader(header: vault.keyed.header, secret: StoreSecret())
    #expect(throws: CofferError.self) {
      try device.store.open(guess.ticket(.pin, secret: released))
    }
  }

  @Test mutating func aPINOfTheFirstReleaseWorksUntilASecurityKeyIsAdded() throws {
    let tpm = try SoftwareTPM()
    device.adjust = { [port, tcti = tpm.tcti] in ($0.securityKeyPort, $0.device.tcti) = (port, tcti)
    }
    let (store, vault, pin) = (device.store, try device.open(), SecretBytes(copying: "2468".utf8))
    let enrollment = try store.pinEntries(vault.keyed).enroll(pin: pin)
    let earlier = Ticket(
      keyed: vault.keyed, purpose: QuickUnlock.pin.purpose,
      master: Key(released: enrollment.secret, salt: vault.keyed.header.salt))
    try vault.catalog.write { try $0.replaceSlots(with: [store.keys(of: earlier)]) }
    try store.pinEntries(vault.keyed).save(enrollment)
    try store.lease(vault.keyed.header.id).renew()
    #expect(try store.open(store.ticket(at: vault.keyed, pin: { pin })).id == vault.id)

    try add("blue")
    #expect(try store.quickUnlocks() == [])
    #expect(throws: CofferError.self) { try store.open(earlier) }
    withExtendedLifetime(tpm) {}
  }

  private func request(_ name: String, withPIN: Bool = false) -> AddSecurityKey {
    AddSecurityKey(named: name, withPIN: withPIN, words: words) { _ in throw Malformed() }
  }

  private func add(_ name: String, withPIN: Bool = false) throws {
    let vault = try device.open()
    port.plug(name)
    _ = try vault.perform(request(name, withPIN: withPIN))
    port.plug(try device.store.securityKeys()[0].name)
  }

  private func addHeader(like old: KeyedHeader) throws -> KeyedHeader {
    let secret = StoreSecret()
    let header = Header(geometry: old.header.geometry, cost: old.header.cost, secret: secret)
    try header.write(in: TestDevice.folder, files: device.files)
    return KeyedHeader(header: header, secret: secret)
  }

  private func replace(_ old: KeyedHeader) throws -> KeyedHeader {
    let new = try addHeader(like: old)
    try device.store.remember(new, like: old)
    return new
  }

  private func hasPlainCopy(of secret: StoreSecret, on device: TestDevice) -> Bool {
    device.files.snapshot(under: "/state").values.contains {
      SecretBytes(copying: $0) == secret.bytes
    }
  }

  /// Keys whose secrets follow from their names.
  final class Port: SecurityKeyPort {
    private let state = Mutex((plugged: String?.none, touches: 0))

    var touches: Int { state.withLock { $0.touches } }

    func plug(_ name: String?) { state.withLock { $0 = (name, 0) } }

    static func pair(of name: String) throws -> SecurityKeyPair {
      try SecurityKeyPair(output: SecretBytes(copying: sha256(Array(name.utf8))))
    }

    func enroll(_ name: String, withPIN: Bool, besides: [SecurityKey], asking: KeyHolder) throws
      -> SecurityKey.Credential
    {
      SecurityKey.Credential(
        id: [1], salt: Random.bytes(32), usesPIN: withPIN,
        recipient: try Self.pair(of: name).recipient)
    }

    func pair(ofAny keys: [SecurityKey], asking holder: KeyHolder) throws -> SecurityKeyPair {
      guard let key = keys.first(where: { key in state.withLock { $0.plugged == key.name } }) else {
        throw SecurityKeyError.wrongKey
      }
      if key.credential.usesPIN {
        #expect(try holder.pin(key.name) == SecretBytes(copying: "PIN of \(key.name)".utf8))
      }
      holder.askForTouch(key.name, false)
      state.withLock { $0.touches += 1 }
      return try Self.pair(of: key.name)
    }
  }
}
