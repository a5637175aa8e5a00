import CofferCrypto
import CofferModel
import CofferSystem

/// One store's fingerprint unlock: 256 bits that `coffer-fingerprint` derives after each touch.
///
/// Nothing that is kept here helps to compute them. That takes the helper's root-only secret.
package struct FingerprintEntry: Sendable {
  /// An entry that is not yet saved, and what it will release.
  package struct Enrollment: Sendable {
    package let secret: SecretBytes
    fileprivate let record: Record
  }

  fileprivate struct Record: BinaryCoded {
    let salt: [UInt8]
    let checks: FingerprintChecks
  }

  private let store: String
  private let settings: DeviceSettings
  private let files: any FileLayer
  private let wait: UInt8

  /// - Parameters:
  ///   - store: What tells this store from others, spelled as a secret's name is.
  ///   - wait: How many seconds to wait for a finger, from 1 to 60.
  package init(store: String, settings: DeviceSettings, files: any FileLayer, wait: UInt8 = 30) {
    precondition((1...FingerprintRequest.longestWait).contains(wait))
    (self.store, self.settings, self.files, self.wait) = (store, settings, files, wait)
  }

  package var isEnrolled: Bool { get throws { try files.exists(path) } }

  /// Asks for a touch and writes nothing. Make the slot, then call ``save(_:)``.
  package func enroll(prompt: (FingerprintPrompt) -> Void, until stop: Cancellation = .never) throws
    -> Enrollment
  {
    try validate(name: store)
    let salt = Random.bytes(FingerprintRequest.saltSize)
    let request = FingerprintRequest(wait: wait, salt: salt, expected: nil)
    guard case .released(let secret, let checks) = try ask(request, prompt, until: stop) else {
      throw FingerprintError.notUnderstood
    }
    return Enrollment(secret: secret, record: Record(salt: salt, checks: checks))
  }

  /// Puts the new entry in place of any earlier one, in one durable step.
  package func save(_ enrollment: Enrollment) throws {
    try files.save(enrollment.record, at: path, replacing: true)
  }

  /// The secret, after a touch. If the prints have changed, it says so without asking for one.
  package func release(prompt: (FingerprintPrompt) -> Void, until stop: Cancellation = .never)
    throws -> SecretBytes
  {
    let record = try record()
    let request = FingerprintRequest(wait: wait, salt: record.salt, expected: record.checks)
    guard case .released(let secret, record.checks) = try ask(request, prompt, until: stop) else {
      throw FingerprintError.notUnderstood
    }
    return secret
  }

  /// Removes the entry. A copy of its file still works with a touch, so remove the slot as well.
  package func remove() throws { try files.removeDurably(path) }

  /// Throws unless a touch could enrol now. It leaves the reader alone.
  package func checkReader(until stop: Cancellation = .never) throws {
    try check(nil, until: stop)
  }

  /// Whether fingerprint unlock works or could be set up. It asks for no touch.
  package func finding() -> Finding {
    do {
      if try isEnrolled {
        try check(record(), until: .never)
        return Finding(.fingerprint, .ok, "Fingerprint unlock is on, and needs a touch each time.")
      }
    } catch {
      return Finding(.fingerprint, .problem, error)
    }
    do {
      try checkReader()
      return Finding(
        .fingerprint, .ok, "Fingerprint unlock is off.", advice: Message(.tryFingerprint))
    } catch {
      let cause = Finding(.fingerprint, .ok, error).sentence
      return Finding(.fingerprint, .ok, "Fingerprint unlock is off. \(cause)")
    }
  }

  private func check(_ record: Record?, until stop: Cancellation) throws {
    let salt = record?.salt ?? Random.bytes(FingerprintRequest.saltSize)
    let request = FingerprintRequest(wait: 0, salt: salt, expected: record?.checks)
    guard case .ready = try ask(request, { _ in }, until: stop) else {
      throw FingerprintError.notUnderstood
    }
  }

  /// The helper's last word, unless that is a refusal. Leaving early hangs up, which frees the reader.
  private func ask(
    _ request: FingerprintRequest, _ prompt: (FingerprintPrompt) -> Void, until stop: Cancellation
  ) throws -> FingerprintReply {
    guard let path = settings.fingerprintSocket, let helper = try Socket(connectingTo: path) else {
      throw FingerprintError.notInstalled
    }
    // Anyone else could hand out a secret that they know, and so own the slot made with it.
    guard try helper.peerUser == 0 else { throw FingerprintError.notRoot }
    // fprintd may have to start, and some readers are slow to wake.
    let patience = Duration.seconds(Int(request.wait) + 45)
    do {
      // A helper that refuses at once may have hung up already, and its reason can still be read.
      do { try helper.send(request.encoded[...], patience: patience, until: stop) } catch Socket
        .Fault.closed
      {}
      while var message = try helper.receive(limit: 128, patience: patience, until: stop) {
        defer { message.wipe() }
        switch try FingerprintReply(decoding: message) {
        case .prompt(let text): prompt(text)
        case .refused(let reason): throw reason
        case let reply: return reply
        }
      }
    } catch is Malformed {
      throw FingerprintError.notUnderstood
    } catch is Socket.Fault {}
    throw FingerprintError.helperFailed
  }

  private func record() throws -> Record {
    do {
      guard let record: Record = try files.record(at: path) else {
        throw FingerprintError.notEnrolled
      }
      return record
    } catch KeystoreError.damaged {
      throw FingerprintError.damaged
    }
  }

  private var path: FilePath {
    get throws {
      try validate(name: store)
      return settings.stateFolder.appending("fingerprint").appending(store)
    }
  }
}

extension FingerprintEntry.Record {
  init(from reader: inout ByteReader) throws {
    self.init(salt: Array(try reader.raw(FingerprintRequest.saltSize)), checks: try reader.value())
  }

  func write(to writer: inout ByteWriter) {
    writer.raw(salt)
    writer.value(checks)
  }
}
