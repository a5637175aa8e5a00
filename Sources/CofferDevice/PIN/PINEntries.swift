import CofferCrypto
import CofferSystem

/// One store's PIN: always two entries, each 256 random bits sealed in the TPM.
///
/// A PIN's hash picks one entry and is tried on it alone, so every PIN costs the same, and a wrong
/// one counts once towards the TPM's lockout. The other entry belongs to the backup PIN or to a
/// value that nobody knows; the two cases are made and stored alike.
package struct PINEntries: Sendable {
  package static let shortestPIN = 4

  /// Entries that are sealed but not yet saved, and what they will release.
  package struct Enrollment: Sendable {
    package let secret: SecretBytes
    /// Nil if there is no backup PIN.
    package let backupSecret: SecretBytes?
    fileprivate let record: PINRecord
  }

  private let store: String
  private let cost: PasswordCost
  private let keys: DeviceKeys

  /// - Parameters:
  ///   - store: What tells this store from others, spelled as a secret's name is.
  ///   - cost: For new entries. Saved entries are read at this cost, or at any above the floor.
  package init(
    store: String, settings: DeviceSettings, files: any FileLayer,
    cost: PasswordCost = .standardArgon2id
  ) {
    self.store = store
    self.cost = cost
    keys = DeviceKeys(settings, files: files)
  }

  package var isEnrolled: Bool { get throws { try keys.files.exists(path) } }

  /// Seals two new entries and writes nothing. Make the slots, then call ``save(_:)``.
  package func enroll(pin: SecretBytes, backupPIN: SecretBytes? = nil) throws -> Enrollment {
    try validate(name: store)
    guard min(pin.count, (backupPIN ?? pin).count) >= Self.shortestPIN else {
      throw PINError.tooShort
    }
    try checkTPM()
    // A random backup PIN takes the very path of a real one, and is forgotten on return.
    let (salt, hashes) = try drawSalt(parting: pin, from: backupPIN ?? .random(count: 32))
    let secrets = [SecretBytes.random(count: 32), .random(count: 32)]

    let known = try keys.kind() == .tpm ? keys.tpm.primary() : nil
    let record = try tpm.withSession(expecting: known) { session in
      let entries = try hashes.sorted { $0.entry < $1.entry }.map { hash in
        let (secret, proof) = (secrets[hash.entry], hash.authorization)
        let entry = try session.seal(secret, authorization: proof, guessing: .limited)
        guard try session.unseal(entry, authorization: proof, guessing: .limited) == secret else {
          throw TPMError.failed(command: "Unseal", code: 0)
        }
        return entry
      }
      return PINRecord(primary: session.name, cost: cost, salt: salt, entries: entries)
    }
    return Enrollment(
      secret: secrets[hashes[0].entry],
      backupSecret: backupPIN == nil ? nil : secrets[hashes[1].entry], record: record)
  }

  /// Puts the new entries in place of any earlier ones, in one durable step.
  package func save(_ enrollment: Enrollment) throws {
    try keys.files.save(enrollment.record, at: path, replacing: true)
  }

  /// The secret of the PIN or of the backup PIN. It does not say which.
  package func release(pin: SecretBytes) throws -> SecretBytes {
    let record = try record()
    let hash = try PINHash(pin: pin, store: store, salt: record.salt, cost: record.cost)
    do {
      return try tpm.withSession(expecting: record.primary) { session in
        let entry = record.entries[hash.entry]
        if let secret = try session.unseal(
          entry, authorization: hash.authorization, guessing: .limited)
        {
          return secret
        }
        let lockout = try? session.connection.lockout()
        throw PINError.wrongPIN(triesLeft: lockout.map { max(0, $0.limit - $0.failures) })
      }
    } catch TPMError.otherTPM {
      throw PINError.otherTPM
    }
  }

  /// Removes both entries. A copy of their file still works, so remove the slots as well.
  package func remove() throws { try keys.files.removeDurably(path) }

  /// Throws unless there is a TPM that limits guessing. Call it before asking for a new PIN.
  package func checkTPM() throws {
    let lockout = try tpm.connect { try $0.lockout() }
    guard lockout.hasPassword else { throw PINError.noLockoutPassword }
    guard lockout.isCounting else { throw PINError.unlimitedGuessing }
    if lockout.isLockedOut { throw TPMError.lockedOut(wait: lockout.wait) }
  }

  /// Draws salts until the two PINs pick different entries: two draws, on average.
  private func drawSalt(parting pin: SecretBytes, from other: SecretBytes) throws
    -> (salt: [UInt8], hashes: [PINHash])
  {
    while true {
      let salt = Random.bytes(PINHash.saltSize)
      let hashes = try [pin, other].map {
        try PINHash(pin: $0, store: store, salt: salt, cost: cost)
      }
      if hashes[0].authorization == hashes[1].authorization { throw PINError.sameAsBackup }
      if hashes[0].entry != hashes[1].entry { return (salt, hashes) }
    }
  }

  private func record() throws -> PINRecord {
    do {
      guard let record: PINRecord = try keys.files.record(at: path) else {
        throw PINError.notEnrolled
      }
      guard record.cost.isWithinCeiling, record.cost.reachesFloor || record.cost == cost else {
        throw PINError.damaged
      }
      return record
    } catch KeystoreError.damaged {
      throw PINError.damaged
    }
  }

  private var tpm: TPM { TPM(tcti: keys.settings.tcti) }

  private var path: FilePath {
    get throws {
      try validate(name: store)
      return keys.settings.stateFolder.appending("pin").appending(store)
    }
  }
}
