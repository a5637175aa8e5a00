import CofferCrypto

/// FIDO2 keys, through libfido2.
package struct FIDOPort: SecurityKeyPort {
  private let transport: SecurityKeyTransport

  package init(_ transport: SecurityKeyTransport) { self.transport = transport }

  package func enroll(
    _ name: String, withPIN: Bool, besides added: [SecurityKey], asking holder: KeyHolder
  ) throws -> SecurityKey.Credential {
    let device = try newDevice(besides: added)
    let abilities = try device.abilities()
    guard abilities.hasHMACSecret else { throw SecurityKeyError.unsuitable }
    let usesPIN = withPIN && abilities.hasPIN
    guard usesPIN || !abilities.alwaysVerifies else { throw SecurityKeyError.insistsOnPIN }
    let pin = try usesPIN ? pin(of: device, named: name, from: holder) : nil

    let id = try makeCredential(on: device, named: name, pin: pin, asking: holder)
    // A key that disowned its credential until given a PIN would pass for the wrong one ever after.
    guard !id.isEmpty, try device.recognition(of: id) != .unknown else {
      throw SecurityKeyError.unsuitable
    }
    let salt = Random.bytes(32)
    /// Nil if the key wants its PIN.
    func secret(pin: SecretBytes?) throws -> SecretBytes? {
      holder.askForTouch(name, true)
      do {
        return try device.secret(of: id, salt: salt, pin: pin, until: holder.stop)
      } catch is Authenticator.PINRequired { return nil }
    }
    guard let output = try secret(pin: pin) else { throw SecurityKeyError.insistsOnPIN }
    if usesPIN, !abilities.promisesTwoSecrets, try secret(pin: nil) == output {
      throw SecurityKeyError.pinGuardsNothing
    }
    return SecurityKey.Credential(
      id: id, salt: salt, usesPIN: usesPIN, recipient: try SecurityKeyPair(output: output).recipient
    )
  }

  package func pair(ofAny keys: [SecurityKey], asking holder: KeyHolder) throws -> SecurityKeyPair {
    var failure = SecurityKeyError.wrongKey
    for (device, key) in try candidates(among: keys) {
      do {
        return try pair(of: key, on: device, asking: holder)
      } catch let error as SecurityKeyError {
        // Another key is tried only if this one is of no use, whatever the person does.
        switch error {
        case .wrongKey: continue
        case .pinBlocked, .pinPaused, .nowInsistsOnPIN: failure = error
        default: throw error
        }
      }
    }
    throw failure
  }

  private func pair(of key: SecurityKey, on device: Authenticator, asking holder: KeyHolder) throws
    -> SecurityKeyPair
  {
    let credential = key.credential
    guard try credential.usesPIN || !device.abilities().alwaysVerifies else {
      throw SecurityKeyError.nowInsistsOnPIN(name: key.name)
    }
    let pin = try credential.usesPIN ? pin(of: device, named: key.name, from: holder) : nil
    holder.askForTouch(key.name, false)
    do {
      let pair = try SecurityKeyPair(
        output: device.secret(
          of: credential.id, salt: credential.salt, pin: pin, until: holder.stop))
      guard pair.recipient == credential.recipient else {
        throw SecurityKeyError.otherSecret(name: key.name)
      }
      return pair
    } catch is Authenticator.PINRequired {
      throw SecurityKeyError.nowInsistsOnPIN(name: key.name)
    }
  }

  private func makeCredential(
    on device: Authenticator, named name: String, pin: SecretBytes?, asking holder: KeyHolder
  ) throws -> [UInt8] {
    holder.askForTouch(name, false)
    do {
      return try device.makeCredential(pin: pin, until: holder.stop)
    } catch is Authenticator.PINRequired {
      // Before CTAP 2.1, a key with a PIN wants it for this, though not to give its secret.
      guard pin == nil, try device.abilities().hasPIN else { throw SecurityKeyError.insistsOnPIN }
      let pin = try self.pin(of: device, named: name, from: holder)
      return try makeCredential(on: device, named: name, pin: pin, asking: holder)
    }
  }

  private func pin(of device: Authenticator, named name: String, from holder: KeyHolder) throws
    -> SecretBytes
  {
    guard device.pinTriesLeft != 0 else { throw SecurityKeyError.pinBlocked }
    return try holder.pin(name)
  }

  /// What each device may be: first those that say so, and among them those that need no PIN. So
  /// no key is sent another's PIN while there is a better guess.
  private func candidates(among keys: [SecurityKey]) throws -> [(Authenticator, SecurityKey)] {
    let devices = try pluggedIn()
    var known: [(Authenticator, SecurityKey)] = []
    var possible: [(Authenticator, SecurityKey)] = []
    for key in keys.sorted(by: { !$0.credential.usesPIN && $1.credential.usesPIN }) {
      for device in devices {
        switch try device.recognition(of: key.credential.id) {
        case .known: known.append((device, key))
        case .wontSay: possible.append((device, key))
        case .unknown: break
        }
      }
    }
    return known + possible
  }

  private func newDevice(besides added: [SecurityKey]) throws -> Authenticator {
    let devices = try pluggedIn().map { device in
      (device, key: try added.first { try device.recognition(of: $0.credential.id) == .known })
    }
    let new = devices.filter { $0.key == nil }
    guard new.count <= 1 else { throw SecurityKeyError.severalKeys }
    let (device, key) = new.first ?? devices[0]
    if let key { throw SecurityKeyError.addedAlready(name: key.name) }
    return device
  }

  /// At least one.
  private func pluggedIn() throws -> [Authenticator] {
    let devices = try Authenticator.all(on: transport)
    guard !devices.isEmpty else { throw SecurityKeyError.noKey }
    return devices
  }
}
