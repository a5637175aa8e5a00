import CofferCrypto
import CofferDevice
import CofferLedger

/// A way to unlock without the password, on this device alone. Each is one more slot, under 256
/// random bits that the device releases, so neither can be guessed at elsewhere.
package enum QuickUnlock: String, CaseIterable, Sendable {
  case pin, fingerprint

  var purpose: Slot.Purpose { Slot.Purpose(name: rawValue) }
}

extension Store {
  package func isSetUp(_ method: QuickUnlock, at keyed: KeyedHeader) throws -> Bool {
    try method == .pin ? pinEntries(keyed).isEnrolled : fingerprintEntry(keyed).isEnrolled
  }

  /// Throws unless `method` could be set up, so that nobody types a PIN in vain.
  package func checkDevice(for method: QuickUnlock, at keyed: KeyedHeader) throws {
    try translatingErrors {
      try method == .pin
        ? pinEntries(keyed).checkTPM()
        : fingerprintEntry(keyed).checkReader(until: monitor.cancellation)
    }
  }

  /// Checks a PIN with the TPM.
  ///
  /// - Parameter pin: Not asked for unless a PIN may be used now.
  package func ticket(at keyed: KeyedHeader, pin: () throws -> SecretBytes) throws -> Ticket {
    try requireLease(for: .pin, at: keyed)
    let typed = try pin()
    return keyed.ticket(
      .pin, secret: try translatingErrors { try pinEntries(keyed).release(pin: typed) })
  }

  /// Waits for a finger.
  package func ticket(at keyed: KeyedHeader, touch prompt: (FingerprintPrompt) -> Void) throws
    -> Ticket
  {
    try requireLease(for: .fingerprint, at: keyed)
    let secret = try translatingErrors {
      try fingerprintEntry(keyed).release(prompt: prompt, until: monitor.cancellation)
    }
    return keyed.ticket(.fingerprint, secret: secret)
  }

  /// Refuses the PIN and the fingerprint until the password is next given. It needs no key.
  package func suspendQuickUnlock() throws {
    try translatingErrors {
      for header in try soundHeaders().headers { try lease(header.id).suspend() }
    }
  }

  /// The password works whether or not this can be noted.
  func renewQuickUnlock(at keyed: KeyedHeader) {
    do {
      if try QuickUnlock.allCases.contains(where: { try isSetUp($0, at: keyed) }) {
        try lease(keyed.header.id).renew()
      }
    } catch {
      monitor.tell(Message("The PIN and the fingerprint may stay suspended.", because: error))
    }
  }

  func removeEntry(of method: QuickUnlock, at keyed: KeyedHeader) throws {
    try method == .pin ? pinEntries(keyed).remove() : fingerprintEntry(keyed).remove()
  }

  func lease(_ id: String) -> QuickUnlockLease {
    QuickUnlockLease(
      store: id, stateFolder: environment.stateFolder, files: files, clock: environment.clock)
  }

  func pinEntries(_ keyed: KeyedHeader) -> PINEntries {
    PINEntries(
      store: keyed.header.id, settings: environment.device, files: files, cost: environment.sideCost
    )
  }

  func fingerprintEntry(_ keyed: KeyedHeader) -> FingerprintEntry {
    FingerprintEntry(store: keyed.header.id, settings: environment.device, files: files)
  }

  private func requireLease(for method: QuickUnlock, at keyed: KeyedHeader) throws {
    guard try isSetUp(method, at: keyed) else {
      throw CofferError(method == .pin ? PINError.notEnrolled : FingerprintError.notEnrolled)
    }

    switch lease(keyed.header.id).state {
    case .valid: return
    case .suspended:
      throw CofferError(
        .locked, "The PIN and the fingerprint are suspended by a hard lock.",
        remedy: .unlockWithPasswordOnce)
    case .expired:
      throw CofferError(
        .locked,
        "The password is asked for every \(QuickUnlockLease.days) days, so that it is not forgotten.",
        remedy: .unlockWithPasswordOnce
      )
    }
  }
}

extension KeyedHeader {
  func ticket(_ method: QuickUnlock, secret: SecretBytes) -> Ticket {
    Ticket(keyed: self, purpose: method.purpose, master: Key(released: secret, salt: header.salt))
  }
}
