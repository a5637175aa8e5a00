import CofferCrypto
import CofferDevice
import CofferLedger

/// A way to unlock without the password, on this device alone. Each is one more slot, under 256
/// random bits that the device releases and the Secret Key, so neither can be guessed at elsewhere.
package enum QuickUnlock: String, CaseIterable, Sendable {
  case pin, fingerprint

  var purpose: Slot.Purpose { Slot.Purpose(name: rawValue) }
}

extension Store {
  package func isSetUp(_ method: QuickUnlock, at keyed: KeyedHeader) throws -> Bool {
    try environment.hasEntry(of: method, store: keyed.header.id)
  }

  /// Those that are set up. It needs no key.
  package func quickUnlocks() throws -> [QuickUnlock] {
    try translatingErrors {
      let headers = try soundHeaders().headers
      return try QuickUnlock.allCases.filter { method in
        try headers.contains { try environment.hasEntry(of: method, store: $0.id) }
      }
    }
  }

  /// Throws unless `method` could be set up, so that nobody types a PIN in vain. It needs no key.
  package func checkDevice(for method: QuickUnlock) throws {
    try translatingErrors {
      let id = try soundHeaders().headers[0].id
      try method == .pin
        ? environment.pinEntries(id).checkTPM()
        : environment.fingerprintEntry(id).checkReader(until: monitor.cancellation)
    }
  }

  /// Checks a PIN with the TPM.
  ///
  /// - Parameter pin: Not asked for unless a PIN may be used now.
  package func ticket(at keyed: KeyedHeader, pin: () throws -> SecretBytes) throws -> Ticket {
    try requireLease(for: .pin, at: keyed)
    let typed = try pin()
    return try translatingErrors {
      try ticket(.pin, released: pinEntries(keyed).release(pin: typed), at: keyed)
    }
  }

  /// Waits for a finger.
  package func ticket(at keyed: KeyedHeader, touch prompt: (FingerprintPrompt) -> Void) throws
    -> Ticket
  {
    try requireLease(for: .fingerprint, at: keyed)
    return try translatingErrors {
      let secret = try fingerprintEntry(keyed).release(prompt: prompt, until: monitor.cancellation)
      return try ticket(.fingerprint, released: secret, at: keyed)
    }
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
    try environment.removeEntry(of: method, store: keyed.header.id)
  }

  func lease(_ id: String) -> QuickUnlockLease {
    QuickUnlockLease(
      store: id, stateFolder: environment.stateFolder, files: files, clock: environment.clock)
  }

  func pinEntries(_ keyed: KeyedHeader) -> PINEntries { environment.pinEntries(keyed.header.id) }

  func fingerprintEntry(_ keyed: KeyedHeader) -> FingerprintEntry {
    environment.fingerprintEntry(keyed.header.id)
  }

  /// A slot that the first release made takes no Secret Key.
  private func ticket(_ method: QuickUnlock, released: SecretBytes, at keyed: KeyedHeader) throws
    -> Ticket
  {
    let earlier = Ticket(
      keyed: keyed, purpose: method.purpose,
      master: Key(released: released, salt: keyed.header.salt))
    let isEarlier = try !keys(of: earlier).find(in: heap(keyed.header.geometry)).isEmpty
    return isEarlier ? earlier : keyed.ticket(method, secret: released)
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

extension Environment {
  func hasEntry(of method: QuickUnlock, store id: String) throws -> Bool {
    try method == .pin ? pinEntries(id).isEnrolled : fingerprintEntry(id).isEnrolled
  }

  func removeEntry(of method: QuickUnlock, store id: String) throws {
    try method == .pin ? pinEntries(id).remove() : fingerprintEntry(id).remove()
  }

  fileprivate func pinEntries(_ id: String) -> PINEntries {
    PINEntries(store: id, settings: device, files: files, cost: sideCost)
  }

  fileprivate func fingerprintEntry(_ id: String) -> FingerprintEntry {
    FingerprintEntry(store: id, settings: device, files: files)
  }
}

extension KeyedHeader {
  func ticket(_ method: QuickUnlock, secret released: SecretBytes) -> Ticket {
    Ticket(
      keyed: self, purpose: method.purpose,
      master: Key(released: released, secret: secret, salt: header.salt))
  }
}
