import CofferCatalog
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSystem

/// A way to unlock without the password, on this device alone. Each is one more slot, under 256
/// random bits that the device releases, so neither can be guessed at elsewhere.
package enum QuickUnlock: String, CaseIterable, Sendable {
  case pin, fingerprint

  var purpose: Slot.Purpose { Slot.Purpose(name: rawValue) }
}

extension Store {
  package func isSetUp(_ method: QuickUnlock, at door: Door) throws -> Bool {
    try method == .pin ? pinEntries(door).isEnrolled : fingerprintEntry(door).isEnrolled
  }

  /// Throws unless `method` could be set up, so that nobody types a PIN in vain.
  package func checkDevice(for method: QuickUnlock, at door: Door) throws {
    try translatingErrors {
      try method == .pin
        ? pinEntries(door).checkTPM()
        : fingerprintEntry(door).checkReader(until: monitor.cancellation)
    }
  }

  /// Checks a PIN with the TPM.
  ///
  /// - Parameter pin: Not asked for unless a PIN may be used now.
  package func ticket(at door: Door, pin: () throws -> SecretBytes) throws -> Ticket {
    try requireLease(for: .pin, at: door)
    let typed = try pin()
    return door.ticket(
      .pin, secret: try translatingErrors { try pinEntries(door).release(pin: typed) })
  }

  /// Waits for a finger.
  package func ticket(at door: Door, touch prompt: (FingerprintPrompt) -> Void) throws -> Ticket {
    try requireLease(for: .fingerprint, at: door)
    let secret = try translatingErrors {
      try fingerprintEntry(door).release(prompt: prompt, until: monitor.cancellation)
    }
    return door.ticket(.fingerprint, secret: secret)
  }

  /// Refuses the PIN and the fingerprint until the password is next given. It needs no key.
  package func suspendQuickUnlock() throws {
    try translatingErrors {
      for header in try soundHeaders().headers { try lease(header.id).suspend() }
    }
  }

  /// What protects the store on this device, and what does not.
  package func findings() -> [Finding] {
    let folders = [environment.stateFolder, folder].filter { (try? files.exists($0)) == true }
    var findings = examineDevice(environment.device, disksUnder: folders, files: files)
    for id in (try? soundHeaders().headers.map(\.id)) ?? [] {
      findings.append(
        FingerprintEntry(store: id, settings: environment.device, files: files).finding())
    }
    findings += DayKeys(environment.device, files: files, clock: environment.clock).findings()
    return findings + [SessionWatcher(settings: environment.device) { _ in }.status.finding]
  }

  /// The password works whether or not this can be noted.
  func renewQuickUnlock(at door: Door) {
    do {
      if try QuickUnlock.allCases.contains(where: { try isSetUp($0, at: door) }) {
        try lease(door.header.id).renew()
      }
    } catch {
      monitor.notice("The PIN and the fingerprint may stay suspended. \(error)")
    }
  }

  func removeEntry(of method: QuickUnlock, at door: Door) throws {
    try method == .pin ? pinEntries(door).remove() : fingerprintEntry(door).remove()
  }

  fileprivate func lease(_ id: String) -> QuickUnlockLease {
    QuickUnlockLease(
      store: id, stateFolder: environment.stateFolder, files: files, clock: environment.clock)
  }

  fileprivate func pinEntries(_ door: Door) -> PINEntries {
    PINEntries(
      store: door.header.id, settings: environment.device, files: files, cost: environment.sideCost)
  }

  fileprivate func fingerprintEntry(_ door: Door) -> FingerprintEntry {
    FingerprintEntry(store: door.header.id, settings: environment.device, files: files)
  }

  private func requireLease(for method: QuickUnlock, at door: Door) throws {
    guard try isSetUp(method, at: door) else {
      throw CofferError(method == .pin ? PINError.notEnrolled : FingerprintError.notEnrolled)
    }
    let advice = "Run 'coffer unlock' with the password once."
    switch lease(door.header.id).state {
    case .valid: return
    case .suspended:
      throw CofferError(
        .locked, "The PIN and the fingerprint are suspended by 'coffer lock --hard'. \(advice)")
    case .expired:
      throw CofferError(
        .locked,
        "The password is asked for every \(QuickUnlockLease.days) days, so that it is not forgotten. \(advice)"
      )
    }
  }
}

extension Vault {
  /// Has a PIN open this vault, in place of any that the store had on this device.
  ///
  /// - Parameter backup: A second PIN, and the other vault of this store that it is to open.
  package func setPIN(_ pin: SecretBytes, backup: (pin: SecretBytes, vault: Vault)? = nil) throws {
    try translatingErrors {
      guard backup?.vault.id != id else {
        throw CofferError(
          .invalid, "The backup PIN is for another vault. Give that vault's password.")
      }
      let entries = store.pinEntries(door)
      let enrollment = try entries.enroll(pin: pin, backupPIN: backup?.pin)
      try addSlot(.pin, secret: enrollment.secret)
      if let secret = enrollment.backupSecret { try backup?.vault.addSlot(.pin, secret: secret) }
      try entries.save(enrollment)
      try store.lease(door.header.id).renew()
    }
  }

  /// Has a touch open this vault, in place of any other of the store.
  package func setFingerprint(prompt: (FingerprintPrompt) -> Void) throws {
    try translatingErrors {
      let entry = store.fingerprintEntry(door)
      let enrollment = try entry.enroll(prompt: prompt, until: monitor.cancellation)
      try addSlot(.fingerprint, secret: enrollment.secret)
      try entry.save(enrollment)
      try store.lease(door.header.id).renew()
    }
  }

  /// Removes this vault's slot, and the device's entries whichever vault they open.
  package func end(_ method: QuickUnlock) throws {
    try write { transaction in
      try transaction.snapshot.requireComplete(to: "remove a key")
      try transaction.retireSlots(of: [method.purpose])
    }
    try translatingErrors { try store.removeEntry(of: method, at: door) }
  }

  private func addSlot(_ method: QuickUnlock, secret: SecretBytes) throws {
    try write { transaction in
      try transaction.snapshot.requireComplete(to: "add a key")
      try transaction.replaceSlots(with: [store.keys(of: door.ticket(method, secret: secret))])
    }
  }
}

extension Door {
  fileprivate func ticket(_ method: QuickUnlock, secret: SecretBytes) -> Ticket {
    Ticket(door: self, purpose: method.purpose, master: Key(released: secret, salt: header.salt))
  }
}
