import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferSystem

/// Bringing a vault into a store that does not have it.
extension Store {
  /// Makes the vault that `password` opens at a remote one of this store's, and the store too if it
  /// is missing. The vault is empty until its first sync. If this is cut short, it can be run again.
  ///
  /// - Parameter secretKey: The remote's. A store that is there already keeps its own.
  package func join(
    _ target: Name, _ files: any FileSource, password: Password, secretKey: SecretKey,
    automatic: Bool
  ) throws -> Vault {
    try translatingErrors {
      let replica = try Replica(files, for: self, monitor)
      var opened: (ticket: Ticket, keyring: Keyring, stamp: Identifier)?
      for door in try doors(at: replica, secretKey) where opened == nil {
        let ticket = try door.ticket(for: password)
        opened = try open(replica, with: ticket).map { (ticket, $0.keyring, $0.stamp) }
      }
      guard let (ticket, keyring, stamp) = opened else {
        throw CofferError(
          .wrongPassword,
          "That password opens no vault at \(replica.name). Check it, and that the other device has run 'coffer sync'."
        )
      }
      let like = ticket.door.header
      if try isVacant {
        let header = Header(geometry: like.geometry, cost: like.cost, secret: secretKey.secret)
        try found(Door(header: header, secret: secretKey.secret), cover: 0) { _, _ in }
      }
      let own: [Door]
      do { own = try doors() } catch let error as CofferError where error.kind == .locked {
        guard let given = try? doors(secretKey: secretKey) else { throw error }
        own = given
      }
      let vault = try adopt(keyring, of: like.geometry, under: password, stamp: stamp, at: own)
      try vault.save(target, ticket: ticket, automatic: automatic)
      return vault
    }
  }

  /// The keys that a password's ticket finds at a remote, and the stamp of that password. Nil if it
  /// finds no slot in force.
  func open(_ replica: Replica, with ticket: Ticket) throws -> (
    keyring: Keyring, stamp: Identifier
  )? {
    let heap = heap(ticket.door.header.geometry)
    let keys = keys(of: ticket)
    let slots = try replica.keyrings(for: keys, heap)
    guard let keyring = slots.values.max(by: { $0.epochCount < $1.epochCount }) else {
      guard replica.files.keys.contains(where: { keys.recognize($0) != nil }) else { return nil }
      throw CofferError.damage(to: "its key slot", at: replica.name)
    }
    let blocks = keyring.blockKeys(cipher: environment.cipher)
    let roots = try replica.read(
      roots: replica.roots(of: blocks).filter { $0.epoch == keyring.epoch }, heap
    ).map(\.root)
    for root in roots { try root.requireOfRemote(named: replica.name) }
    let retired = Set(roots.flatMap(\.retired))
    let listed = roots.flatMap(\.slots).filter { $0.copies.contains { slots[$0] != nil } }
    if let slot = listed.first(where: { retired.isDisjoint(with: $0.copies) }) ?? listed.first {
      return (keyring, slot.stamp)
    }
    guard roots.isEmpty, !blocks.isBehind(among: replica.files.keys) else { return nil }
    throw CofferError.damage(to: "the vault's root", at: replica.name)
  }

  /// Opens the vault that has these keys. If the store lacks it, it is made first, empty.
  func adopt(
    _ keyring: Keyring, of geometry: Geometry, under password: Password, stamp: Identifier,
    at doors: [Door]
  ) throws -> Vault {
    try password.validate()
    let (first, fitting) = try judge(password, at: doors, isGuess: false)
    let ticket = fitting ?? first
    guard ticket.door.header.geometry == geometry else {
      throw CofferError(
        .conflict, "That vault has blocks of another size than this store. Name a new --store.")
    }
    let (heap, keys) = (heap(geometry), keys(of: ticket))
    try heap.writing(monitor) { access in
      let found = try keys.open(in: heap, monitor)
      guard found == nil || found?.keyring.vault == keyring.vault else {
        throw CofferError.passwordInUse(at: folder.description)
      }
      let storage = Storage(
        heap: heap, keyring: found?.keyring ?? keyring, cipher: environment.cipher)
      switch try Presence(in: storage) {
      case .whole where found != nil: return
      case .whole, .rekeyed:
        throw CofferError(
          .conflict,
          "This store has that vault already, under another password. Open it with that one, and run 'coffer remote add' and 'coffer sync' to catch up."
        )
      case .remains(var ledger):
        ledger.retire(found?.copies ?? [])
        try Vault.create(from: ledger, with: keys, stamp: stamp, access)
      }
    }
    return try open(ticket)
  }

  /// How much of a vault a store has.
  enum Presence {
    /// A root, and a password's slot.
    case whole(Ledger)
    /// It is there under a key that is newer than those at hand.
    case rekeyed
    /// At most a root that no password leads to, as a crash leaves it.
    case remains(Ledger)

    /// The caller holds the catalog lock.
    init(in storage: Storage) throws {
      do {
        let ledger = try Ledger(reading: storage)
        self = try ledger.hasPasswordSlot() ? .whole(ledger) : .remains(ledger)
      } catch let error as CofferError where error == .rekeyed || error == .noRoot {
        self = error == .rekeyed ? .rekeyed : .remains(Ledger(in: storage))
      }
    }
  }

  private func doors(at replica: Replica, _ secretKey: SecretKey) throws -> [Door] {
    let found = HeaderFiles(try replica.headers(), isCostlyEnough: environment.isCostlyEnough)
    guard !found.isEmpty else {
      throw CofferError(
        .notFound, "There is no remote at \(replica.name). Check the place, and that it is mounted."
      )
    }
    try found.requireUsable(
      of: "The remote", advice: "Sync a device that has the vault, to mend it.")
    let doors = found.headers.filter { $0.belongs(to: secretKey.secret) }
    guard !doors.isEmpty else {
      throw CofferError(
        .wrongPassword,
        "Those words are a Secret Key, but not that of \(replica.name), or its header has been altered. Check them with 'coffer secret-key' on the other device."
      )
    }
    return doors.map { Door(header: $0, secret: secretKey.secret) }
  }
}

extension CofferError {
  fileprivate static func damage(to part: String, at place: String) -> CofferError {
    CofferError(
      .damaged,
      "The password is right, but \(part) at \(place) is altered or has not arrived. Run 'coffer sync --check' on a device that has the vault."
    )
  }
}
