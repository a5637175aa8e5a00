import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSync

/// Bringing a vault into a store that does not have it.
extension Store {
  /// Joins, and then syncs.
  package func join(_ target: Target, password: Password, secretKey: SecretKey, automatic: Bool)
    throws -> (vault: Vault, report: SyncReport)
  {
    let vault = try translatingErrors {
      try join(
        target.name, connect(to: target, monitor), password: password, secretKey: secretKey,
        automatic: automatic)
    }
    var options = SyncOptions()
    options.targets = [target.name]
    return (vault, try vault.perform(Sync(options))[0])
  }

  /// Makes the vault that `password` opens at a remote one of this store's, and the store too if it
  /// is missing. The vault is empty until its first sync. If this is cut short, it can be run again.
  ///
  /// - Parameter secretKey: The remote's. A store that is there already keeps its own.
  package func join(
    _ target: Name, _ files: any FileSource, password: Password, secretKey: SecretKey,
    automatic: Bool
  ) throws -> Vault {
    try translatingErrors {
      let replica = try Replica(files, clock: environment.clock, monitor)
      var opened: (ticket: Ticket, keyring: Keyring, stamp: Identifier)?
      for keyed in try replica.keyedHeaders(
        for: secretKey.secret, isCostlyEnough: environment.isCostlyEnough) where opened == nil
      {
        let ticket = try keyed.ticket(for: password.bytes)
        opened = try open(replica, with: ticket).map { (ticket, $0.keyring, $0.stamp) }
      }
      guard let (ticket, keyring, stamp) = opened else {
        throw CofferError(
          .wrongPassword, "That password opens no vault at \(replica.name).",
          remedy: .syncOtherDevice)
      }
      let like = ticket.keyed.header
      let isFirst = try isVacant
      if isFirst {
        let header = Header(geometry: like.geometry, cost: like.cost, secret: secretKey.secret)
        try build(KeyedHeader(header: header, secret: secretKey.secret)) { _, _ in }
      }
      let own: [KeyedHeader]
      do { own = try keyedHeaders() } catch let error as CofferError where error.kind == .locked {
        guard let given = try? keyedHeaders(secretKey: secretKey) else { throw error }
        own = given
      }
      let vault = try adopt(
        keyring, of: like.geometry, under: password, stamp: stamp, at: own, isFirst: isFirst)
      try RemoteList(of: vault.local).save(target, ticket: ticket, automatic: automatic)
      return vault
    }
  }

  /// The keys that a password's ticket finds at a remote, and the stamp of that password.
  func open(_ replica: Replica, with ticket: Ticket) throws -> (
    keyring: Keyring, stamp: Identifier
  )? {
    try replica.open(
      with: keys(of: ticket), heap(ticket.keyed.header.geometry), cipher: environment.cipher)
  }

  /// Opens the vault that has these keys. If the store lacks it, it is made first, empty.
  func adopt(
    _ keyring: Keyring, of geometry: Geometry, under password: Password, stamp: Identifier,
    at keyedHeaders: [KeyedHeader], isFirst: Bool
  ) throws -> Vault {
    try password.validate()
    let ticket = try choose(password, at: keyedHeaders)
    guard ticket.keyed.header.geometry == geometry else {
      throw CofferError(
        .conflict, "That vault has blocks of another size than this store.", remedy: .nameNewStore)
    }
    let (heap, keys) = (try heap(geometry, forFirstVault: isFirst), keys(of: ticket))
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
          .conflict, "This store has that vault already, under another password.",
          remedy: .catchUpByRemote)
      case .remains(var ledger):
        ledger.retire(found?.copies ?? [])
        try createVault(from: ledger, with: keys, stamp: stamp, access)
      }
    }
    return try open(ticket)
  }

  /// How much of a vault a store has.
  enum Presence {
    /// A root, and a password's slot.
    case whole(Ledger)
    /// It is there under a key that is not among those at hand.
    case rekeyed
    /// At most a root that no password leads to, as a crash leaves it.
    case remains(Ledger)

    /// The caller holds the catalog lock.
    init(in storage: Storage) throws {
      do {
        let ledger = try Ledger(reading: storage)
        self = try ledger.hasPasswordSlot() ? .whole(ledger) : .remains(ledger)
      } catch let error as CofferError where error.reason == .rekeyed || error.reason == .noRoot {
        // A second copy under a rival key would share old blocks with the first, and sweep them.
        let isRivalled = try storage.signs.verdict(among: storage.heap.names()) != .current
        self = error.reason == .rekeyed || isRivalled ? .rekeyed : .remains(Ledger(in: storage))
      }
    }
  }
}
