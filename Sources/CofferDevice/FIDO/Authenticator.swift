internal import CFIDO
import CofferCrypto
import CofferSystem

/// A security key that is plugged in. Section numbers are those of CTAP 2.1.
///
/// It is `Sendable` only for ``cancel()``, which changes nothing in libfido2's handle.
final class Authenticator: @unchecked Sendable {
  /// What a key says of a credential, without a touch or a PIN.
  enum Recognition { case known, unknown, wontSay }

  /// What it says of itself (6.4).
  struct Abilities {
    var hasHMACSecret = false
    var hasPIN = false
    var alwaysVerifies = false
    /// From CTAP 2.1 on, a credential has one secret for a verified user and another for anyone.
    var promisesTwoSecrets = false
  }

  /// The key wants its user verified, and no PIN was given.
  struct PINRequired: Error {}

  /// No web site can have this name (RFC 2606), so no page can ask for Coffer's secret.
  private static let relyingParty = "coffer.invalid"
  private static let patienceForAnswer = Duration.seconds(5)
  private static let patienceForTouch = Duration.seconds(30)

  private let fido: CofferFIDO
  private var device: OpaquePointer?

  static var isInstalled: Bool { coffer_fido_load() != nil }

  /// The keys that answer.
  static func all(on transport: SecurityKeyTransport) throws -> [Authenticator] {
    guard let fido = coffer_fido_load()?.pointee else { throw SecurityKeyError.notInstalled }
    switch transport {
    case .sockets(let paths):
      return paths.compactMap { Authenticator(fido, path: $0, io: coffer_fido_socket_io()) }
    case .system:
      let room = 64
      var (list, count) = (fido.fido_dev_info_new(room), 0)
      defer { fido.fido_dev_info_free(&list, room) }
      guard list != nil, fido.fido_dev_info_manifest(list, room, &count) == FIDO_OK else {
        return []
      }
      return (0..<count).compactMap { fido.fido_dev_info_path(fido.fido_dev_info_ptr(list, $0)) }
        .compactMap { Authenticator(fido, path: String(cString: $0), io: nil) }
    }
  }

  private init?(_ fido: CofferFIDO, path: String, io: UnsafePointer<fido_dev_io_t>?) {
    self.fido = fido
    device = fido.fido_dev_new()
    guard device != nil, io == nil || fido.fido_dev_set_io_functions(device, io) == FIDO_OK else {
      return nil
    }
    setPatience(Self.patienceForAnswer)
    guard fido.fido_dev_open(device, path) == FIDO_OK else { return nil }
  }

  deinit {
    if device != nil { _ = fido.fido_dev_close(device) }
    fido.fido_dev_free(&device)
  }

  func abilities() throws -> Abilities {
    guard fido.fido_dev_is_fido2(device) else { return Abilities() }
    var info = try allocated(fido.fido_cbor_info_new())
    defer { fido.fido_cbor_info_free(&info) }
    try check(fido.fido_dev_get_cbor_info(device, info))

    func texts(_ start: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?, _ count: Int)
      -> [String]
    {
      UnsafeBufferPointer(start: start, count: count).map { $0.map { String(cString: $0) } ?? "" }
    }
    let versions = texts(
      fido.fido_cbor_info_versions_ptr(info), fido.fido_cbor_info_versions_len(info))
    let extensions = texts(
      fido.fido_cbor_info_extensions_ptr(info), fido.fido_cbor_info_extensions_len(info))
    let count = fido.fido_cbor_info_options_len(info)
    let options = zip(
      texts(fido.fido_cbor_info_options_name_ptr(info), count),
      UnsafeBufferPointer(start: fido.fido_cbor_info_options_value_ptr(info), count: count))
    return Abilities(
      hasHMACSecret: extensions.contains("hmac-secret"), hasPIN: fido.fido_dev_has_pin(device),
      alwaysVerifies: options.contains { $0 == "alwaysUv" && $1 },
      promisesTwoSecrets: versions.contains("FIDO_2_1"))
  }

  /// How many wrong PINs it takes to block it. Nil if it does not say.
  var pinTriesLeft: Int? {
    var count: Int32 = 0
    return fido.fido_dev_get_retry_count(device, &count) == FIDO_OK ? Int(count) : nil
  }

  func recognition(of credential: [UInt8]) throws -> Recognition {
    guard fido.fido_dev_is_fido2(device) else { return .unknown }
    return try withAssertion(for: credential) { assertion in
      try check(fido.fido_assert_set_up(assertion, FIDO_OPT_FALSE))
      return switch fido.fido_dev_get_assert(device, assertion, nil) {
      case FIDO_OK: .known
      case FIDO_ERR_NO_CREDENTIALS, FIDO_ERR_INVALID_CREDENTIAL: .unknown
      default: .wontSay
      }
    }
  }

  /// Waits for a touch, and returns the id of a new credential. It takes up no room on the key.
  func makeCredential(pin: SecretBytes?, until stop: Cancellation) throws -> [UInt8] {
    var credential = try allocated(fido.fido_cred_new())
    defer { fido.fido_cred_free(&credential) }
    try check(fido.fido_cred_set_type(credential, COSE_ES256))
    try check(fido.fido_cred_set_clientdata_hash(credential, Random.bytes(32), 32))
    try check(fido.fido_cred_set_rp(credential, Self.relyingParty, "Coffer"))
    try check(fido.fido_cred_set_user(credential, Random.bytes(16), 16, "Coffer", nil, nil))
    try check(fido.fido_cred_set_extensions(credential, FIDO_EXT_HMAC_SECRET))
    try awaitTouch(pin: pin, until: stop) { fido.fido_dev_make_cred(device, credential, $0) }
    return Array(
      UnsafeBufferPointer(
        start: fido.fido_cred_id_ptr(credential), count: fido.fido_cred_id_len(credential)))
  }

  /// Waits for a touch, and returns the credential's HMAC of `salt` (12.5).
  ///
  /// The signature is not checked: only the right secret opens anything.
  func secret(of credential: [UInt8], salt: [UInt8], pin: SecretBytes?, until stop: Cancellation)
    throws -> SecretBytes
  {
    try withAssertion(for: credential) { assertion in
      try check(fido.fido_assert_set_extensions(assertion, FIDO_EXT_HMAC_SECRET))
      try check(fido.fido_assert_set_hmac_salt(assertion, salt, salt.count))
      try awaitTouch(pin: pin, until: stop) { fido.fido_dev_get_assert(device, assertion, $0) }

      // A key with a sensor of its own may verify its user unasked, and then gives the other secret.
      let isVerified = fido.fido_assert_flags(assertion, 0) & 0x04 != 0
      if isVerified && pin == nil { throw PINRequired() }
      guard fido.fido_assert_hmac_secret_len(assertion, 0) == 32 else {
        throw SecurityKeyError.unsuitable
      }
      // libfido2 wipes its own copy when the assertion is freed.
      return SecretBytes(
        copying: UnsafeBufferPointer(
          start: fido.fido_assert_hmac_secret_ptr(assertion, 0), count: 32))
    }
  }

  private func withAssertion<Result>(
    for credential: [UInt8], _ body: (OpaquePointer?) throws -> Result
  ) throws -> Result {
    var assertion = try allocated(fido.fido_assert_new())
    defer { fido.fido_assert_free(&assertion) }
    try check(fido.fido_assert_set_clientdata_hash(assertion, Random.bytes(32), 32))
    try check(fido.fido_assert_set_rp(assertion, Self.relyingParty))
    try check(fido.fido_assert_allow_cred(assertion, credential, credential.count))
    return try body(assertion)
  }

  private func awaitTouch(
    pin: SecretBytes?, until stop: Cancellation, _ request: (UnsafePointer<CChar>?) -> Int32
  ) throws {
    try stop.check()
    setPatience(Self.patienceForTouch)
    defer { setPatience(Self.patienceForAnswer) }
    let start = SystemClock().uptime
    let cancelIfStopped: @Sendable () -> Void = { [self] in
      if (try? stop.check()) == nil { cancel() }
    }
    let status = try withWatchdog(cancelIfStopped) {
      try pin.map { try Self.withText(of: $0, request) } ?? request(nil)
    }
    // If nothing came, the key may be blinking still.
    if status == FIDO_ERR_RX { cancel() }
    try stop.check()
    if status == FIDO_ERR_RX, SystemClock().uptime - start > Self.patienceForTouch - .seconds(1) {
      throw SecurityKeyError.noTouch
    }
    try check(status)
  }

  private func cancel() { _ = fido.fido_dev_cancel(device) }

  private func setPatience(_ time: Duration) {
    _ = fido.fido_dev_set_timeout(device, Int32(time / .milliseconds(1)))
  }

  /// Lends a PIN as a C string, in guarded memory.
  private static func withText(of pin: SecretBytes, _ body: (UnsafePointer<CChar>?) -> Int32)
    throws -> Int32
  {
    guard (4...63).contains(pin.count), pin.withUnsafeBytes({ !$0.contains(0) }) else {
      throw SecurityKeyError.notAPIN
    }
    let text = SecretBytes(capacity: pin.count + 1) { buffer in
      pin.withUnsafeBytes { buffer.copyMemory(from: $0) }
      buffer[pin.count] = 0
      return buffer.count
    }
    return text.withUnsafeBytes { body($0.assumingMemoryBound(to: CChar.self).baseAddress) }
  }

  private func allocated(_ object: OpaquePointer?) throws -> OpaquePointer? {
    guard object != nil else { throw SecurityKeyError.failed(reason: "out of memory") }
    return object
  }

  private func check(_ status: Int32) throws {
    switch status {
    case FIDO_OK: return
    case FIDO_ERR_NO_CREDENTIALS, FIDO_ERR_INVALID_CREDENTIAL: throw SecurityKeyError.wrongKey
    // Keys differ in what they call it.
    case FIDO_ERR_USER_ACTION_TIMEOUT, FIDO_ERR_ACTION_TIMEOUT, FIDO_ERR_OPERATION_DENIED,
      FIDO_ERR_KEEPALIVE_CANCEL, FIDO_ERR_UP_REQUIRED:
      throw SecurityKeyError.noTouch
    case FIDO_ERR_PIN_REQUIRED: throw PINRequired()
    case FIDO_ERR_PIN_INVALID: throw SecurityKeyError.wrongPIN(triesLeft: pinTriesLeft)
    case FIDO_ERR_PIN_AUTH_BLOCKED: throw SecurityKeyError.pinPaused
    case FIDO_ERR_PIN_BLOCKED: throw SecurityKeyError.pinBlocked
    case FIDO_ERR_UNSUPPORTED_EXTENSION, FIDO_ERR_UNSUPPORTED_ALGORITHM:
      throw SecurityKeyError.unsuitable
    case FIDO_ERR_RX, FIDO_ERR_TX: throw SecurityKeyError.unplugged
    default:
      throw SecurityKeyError.failed(
        reason: fido.fido_strerr(status).map { String(cString: $0) } ?? "\(status)")
    }
  }
}
