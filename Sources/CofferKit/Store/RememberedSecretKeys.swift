import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferLedger

/// Where this device keeps Secret Keys: each in the keystore or behind security keys, never both.
///
/// Every change writes the new copy durably before it removes the old one.
struct RememberedSecretKeys {
  private let environment: Environment
  private let monitor: Monitor
  private let plain: PlainSecretKeys
  let sealed: SealedSecretKeys

  init(_ environment: Environment, _ monitor: Monitor) {
    (self.environment, self.monitor) = (environment, monitor)
    plain = PlainSecretKeys(environment)
    sealed = SealedSecretKeys(stateFolder: environment.stateFolder, files: environment.files)
  }

  func holder(pin: @escaping (String) throws -> SecretBytes) -> KeyHolder {
    KeyHolder(
      pin: pin,
      askForTouch: { [monitor] in monitor.tell(Message(.touchSecurityKey(name: $0, isAgain: $1))) },
      stop: monitor.cancellation)
  }

  // MARK: Reading

  /// Whether ``secrets(for:)`` would find the header's Secret Key. It takes no touch.
  func knows(_ header: Header) throws -> Bool {
    try sealed.sealed(forStore: header.id) != nil
      || secrets(for: header).contains(where: header.belongs)
  }

  /// What the device has for this header, whether or not it fits. It may take a touch.
  func secrets(for header: Header) throws -> [StoreSecret] { try secrets(for: [header])[0] }

  /// The same for several. One touch serves all that are behind the same key.
  func secrets(for headers: [Header]) throws -> [[StoreSecret]] {
    var pair: SecurityKeyPair?
    return try headers.map { header in
      if let known = environment.secretKeysAtHand.all.first(where: header.belongs),
        try sealed.contains(known)
      {
        return [known]
      }
      guard let record = try sealed.sealed(forStore: header.id) else {
        return try plain.secrets(for: header)
      }
      if pair.flatMap(record.open) == nil { pair = try touch(anyOf: record.keys) }
      guard let secret = pair.flatMap(record.open) else {
        throw CofferError(
          .damaged, "What this device keeps for the security key has been altered.",
          remedy: .replaceSecurityKey)
      }
      environment.secretKeysAtHand.add(secret)
      if header.belongs(to: secret) { eraseLeftovers(of: secret, stores: record.stores) }
      return [secret]
    }
  }

  private func touch(anyOf keys: [SecurityKey]) throws -> SecurityKeyPair {
    do {
      return try environment.securityKeyPort.pair(
        ofAny: keys, asking: holder(pin: environment.securityKeyPIN))
    } catch let error as SecurityKeyError {
      throw error.classified.adding(remedy: .useWords)
    }
  }

  // MARK: Changing

  /// Remembers a Secret Key. One that is behind security keys stays there, and nowhere else.
  ///
  /// - Parameter keys: For any other, the security keys to put it behind. With none it goes to the
  ///   keystore.
  /// - Returns: Whether it is behind security keys.
  func add(_ keyed: KeyedHeader, behind keys: [SecurityKey]) throws -> Bool {
    guard try !keys.isEmpty || sealed.contains(keyed.secret) else {
      try plain.add(keyed.secret, for: keyed.header.id)
      return false
    }
    return try sealed.changing {
      let keys = try sealed.sealed(keyed.secret)?.keys ?? keys
      try set(keys, for: keyed)
      return !keys.isEmpty
    }
  }

  /// Changes which security keys a Secret Key is behind. With none left, it goes to the keystore.
  func change(_ keyed: KeyedHeader, _ change: (inout [SecurityKey]) throws -> Void) throws {
    try sealed.changing {
      var keys = try soundRecord(of: keyed.secret)?.keys ?? []
      try change(&keys)
      try set(keys, for: keyed)
    }
  }

  /// Removes every copy that is filed under this header.
  func remove(_ keyed: KeyedHeader) throws {
    try erasePlainCopies(for: [keyed.header.id])
    guard try sealed.contains(keyed.secret) else { return }
    try sealed.changing {
      guard let record = try soundRecord(of: keyed.secret),
        case let others = record.stores.filter({ $0 != keyed.header.id }), !others.isEmpty
      else { return try sealed.remove(keyed.secret) }
      try sealed.save(keyed.secret, stores: others, keys: record.keys)
    }
  }

  /// Nil if there is none, or if it is damaged: with the Secret Key at hand that can be made anew.
  func soundRecord(of secret: StoreSecret) throws -> SealedSecretKey? {
    do { return try sealed.sealed(secret) } catch KeystoreError.damaged { return nil }
  }

  /// The caller holds the lock.
  private func set(_ keys: [SecurityKey], for keyed: KeyedHeader) throws {
    let secret = keyed.secret
    let before = try soundRecord(of: secret)?.stores ?? []
    guard !keys.isEmpty else {
      for id in Set(before + [keyed.header.id]) { try plain.add(secret, for: id) }
      return try sealed.remove(secret)
    }
    let joining = try Set(plain.stores(with: secret) + [keyed.header.id]).subtracting(before)
    // An earlier release made slots for these that take no Secret Key, in any of the vaults.
    for id in joining {
      for method in QuickUnlock.allCases { try environment.removeEntry(of: method, store: id) }
    }
    try sealed.save(secret, stores: before + joining, keys: keys)
    environment.secretKeysAtHand.add(secret)
    do { try erasePlainCopies(for: before + joining) } catch {
      throw CofferError(error).introduced(
        by: "The security key is in force, but the keystore still has the Secret Key too."
      ).adding("The next touch tries again to erase it.")
    }
  }

  /// Finishes a change that was cut short, or undoes a backup's putting a plain copy back.
  private func eraseLeftovers(of secret: StoreSecret, stores: [String]) {
    // A keystore that is out of reach does not stand in the way of a touch.
    guard (try? plain.hasCopies(for: stores)) == true else { return }
    do {
      try sealed.changing {
        guard let record = try sealed.sealed(secret) else { return }
        // A process that was killed may have left it short of the disk.
        try sealed.save(secret, stores: record.stores, keys: record.keys)
        try erasePlainCopies(for: record.stores)
      }
    } catch {
      monitor.tell(
        Message("A copy of the Secret Key that needs no touch could not be erased.", because: error)
      )
    }
  }

  private func erasePlainCopies(for stores: [String]) throws {
    for kind in try plain.erase(for: stores) {
      monitor.tell(
        "This device once kept keys in \(kind.phrase), which cannot be reached now. If the Secret Key is still there, delete it."
      )
    }
  }
}
