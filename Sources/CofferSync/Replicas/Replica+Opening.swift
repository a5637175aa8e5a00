import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel

/// Finding a vault at a remote or in an archive.
extension Replica {
  /// Its headers that go with a Secret Key; at least one.
  package func keyedHeaders(for secret: StoreSecret, isCostlyEnough: (PasswordCost) -> Bool) throws
    -> [KeyedHeader]
  {
    let found = HeaderFiles(try headers(), isCostlyEnough: isCostlyEnough)
    guard !found.isEmpty else {
      throw CofferError(
        .notFound, "There is no remote at \(name). Check the place, and that it is mounted."
      )
    }
    try found.requireUsable(
      of: "The remote", advice: "Sync a device that has the vault, to mend it.")
    let keyedHeaders = found.headers.filter { $0.belongs(to: secret) }
    guard !keyedHeaders.isEmpty else {
      throw CofferError(
        .wrongPassword,
        "Those words are a Secret Key, but not that of \(name), or its header has been altered.",
        remedy: .checkWordsElsewhere)
    }
    return keyedHeaders.map { KeyedHeader(header: $0, secret: secret) }
  }

  /// The keys that a password finds, and the stamp of that password. Nil if it
  /// finds no slot in force.
  package func open(with keys: SlotKeys, _ heap: Heap, cipher: Cipher) throws -> (
    keyring: Keyring, stamp: Identifier
  )? {
    let slots = try keyrings(for: keys, heap)
    guard let keyring = slots.values.max(by: { $0.epochCount < $1.epochCount }) else {
      guard files.keys.contains(where: { keys.recognize($0) != nil }) else { return nil }
      throw CofferError.damage(to: "its key slot", at: name)
    }
    let blocks = keyring.blockKeys(cipher: cipher)
    let roots = try read(
      roots: self.roots(of: blocks).filter { $0.epoch == keyring.epoch }, of: blocks, heap
    ).map(\.root)
    for root in roots { try root.requireOfRemote(named: name) }
    let retired = Set(roots.flatMap(\.retired))
    let listed = roots.flatMap(\.slots).filter { $0.copies.contains { slots[$0] != nil } }
    if let slot = listed.first(where: { retired.isDisjoint(with: $0.copies) }) ?? listed.first {
      return (keyring, slot.stamp)
    }
    guard roots.isEmpty, Signs(of: keyring, blocks).verdict(among: files.keys) != .replaced else {
      return nil
    }
    throw CofferError.damage(to: "the vault's root", at: name)
  }

  /// Its roots, of any epoch that the vault has had. There is at least one.
  package func readRoots(of storage: Storage) throws -> [Root] {
    guard storage.signs.verdict(among: files.keys) == .current else {
      throw CofferError(
        .locked, "\(name) was made after another device had replaced the vault's key.",
        remedy: .syncBeforeRestoring)
    }
    let roots = try read(roots: self.roots(of: storage.keys), of: storage.keys, storage.heap).map(
      \.root)
    guard !roots.isEmpty else {
      throw CofferError(
        .damaged, "\(name) has no root of this vault that can be read. Try another copy.")
    }
    return roots
  }
}

extension CofferError {
  fileprivate static func damage(to part: String, at place: String) -> CofferError {
    CofferError(
      .damaged, "The password is right, but \(part) at \(place) is altered or has not arrived.",
      remedy: .checkRemoteElsewhere)
  }
}

extension HeaderFiles {
  /// Throws unless there is a header that this version can use, and none of a newer one.
  ///
  /// - Parameter place: As it begins a sentence.
  package func requireUsable(of place: String, advice: String) throws {
    for case .newer(let version) in faults.values {
      throw CofferError(
        .failed,
        "\(place) has format \(version), and this Coffer reads up to format \(Header.version). Install a newer Coffer."
      )
    }
    guard headers.isEmpty else { return }
    let problem =
      if faults.values.contains(.costTooLow) {
        "asks for a weaker key derivation than Coffer ever uses, so it has been altered"
      } else if faults.values.contains(.costTooHigh) {
        "asks for an absurdly costly key derivation, so it has been altered"
      } else {
        "is damaged or missing, in both copies"
      }
    throw CofferError(.damaged, "\(place)'s header \(problem). \(advice)")
  }
}
