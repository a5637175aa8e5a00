import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Keeping the list of a vault's remotes.
extension Vault {
  static let remoteLimit = 8

  package func remotes() throws -> [RemoteStatus] {
    try read { snapshot in
      guard !snapshot.shared.remotes.isEmpty else { return [] }
      let digest = snapshot.shared.digest
      return snapshot.shared.remotes.map {
        RemoteStatus(
          target: $0.target, isAutomatic: $0.isAutomatic,
          isBehind: $0.view.heads.filter(\.isMerged).map(\.digest) != [digest])
      }
    }
  }

  /// Makes a place a remote of this vault, or does so anew if it has been emptied. It writes only a
  /// header there, and that only if the place has none; the first sync does the rest.
  ///
  /// - Parameter password: The one that opened the vault. It will open the remote too.
  package func addRemote(
    _ target: Name, _ files: any RemoteFiles, password: Password, automatic: Bool
  ) throws {
    try translatingErrors {
      let known = try read { $0.shared.remotes }.first { $0.target == target }
      try files.prepare()
      let replica = try Replica(files, for: store, monitor)
      let found = HeaderFiles(
        try replica.headers(), isCostlyEnough: store.environment.isCostlyEnough)
      if let known, found.headers.contains(known.header) {
        throw CofferError(.conflict, "\(files.name) is a remote already. Run 'coffer sync'.")
      }
      let fitting = found.headers.first {
        $0.belongs(to: door.secret) && $0.geometry == heap.geometry
      }
      guard fitting != nil || found.isEmpty else {
        throw CofferError(
          .conflict,
          "\(files.name) holds a store that does not have this one's Secret Key. Choose an empty place, or if this vault is there, run 'coffer join' with its 12 words."
        )
      }
      let entrance =
        try fitting.map { Door(header: $0, secret: door.secret) }
        ?? known?.ticket(in: storage.keyring).door
        ?? Door(
          header: Header(geometry: heap.geometry, cost: door.header.cost, secret: door.secret),
          secret: door.secret)
      let ticket = try entrance.ticket(for: password)
      if fitting != nil { try requireOwn(replica, ticket, or: "Choose an empty place.") }
      if fitting == nil { try files.put(entrance.header) }
      try save(target, ticket: ticket, automatic: automatic || known?.isAutomatic == true)
    }
  }

  /// A remote has no filler, so whoever opens one vault there would see that the rest is another.
  func requireOwn(_ replica: Replica, _ ticket: Ticket, or advice: String) throws {
    let (names, slots) = (replica.files.keys, store.keys(of: ticket))
    func isOwn(_ name: BlockName) -> Bool {
      (storage.keys.recognize(name, as: BlockKind.allCases) ?? slots.recognize(name)) != nil
        || storage.keys.isBeacon(name)
    }
    guard names.isEmpty || names.contains(where: isOwn) else {
      throw CofferError(
        .conflict,
        "\(replica.name) holds blocks that are not this vault's, and two vaults in one remote give each other away. \(advice)"
      )
    }
  }

  /// Forgets a remote. What it holds stays there.
  package func removeRemote(_ target: Name) throws {
    _ = try remotes(named: [target])
    try write { try $0.setRemotes($0.snapshot.shared.remotes.filter { $0.target != target }) }
  }

  /// Sets whether the agent syncs with a remote by itself.
  package func setAutomatic(_ isOn: Bool, for target: Name) throws {
    _ = try remotes(named: [target])
    try write { try $0.changeRemote(target) { $0.isAutomatic = isOn } }
  }

  /// The remotes of some targets, or with none, all. There is at least one.
  func remotes(named targets: [Name]) throws -> [Remote] {
    let all = try read { $0.shared.remotes }
    guard !all.isEmpty else {
      throw CofferError(.notFound, "This vault has no remote. Add one with 'coffer remote add'.")
    }
    guard let unknown = targets.first(where: { !all.map(\.target).contains($0) }) else {
      return all.filter { targets.isEmpty || targets.contains($0.target) }
    }
    throw CofferError(
      .notFound,
      "\(unknown.bytes.printable) is not a remote of this vault. See which are with 'coffer remote list'."
    )
  }

  func save(_ target: Name, ticket: Ticket, automatic: Bool) throws {
    try write { transaction in
      var remote = try Remote(target, ticket: ticket, keyring: storage.keyring)
      remote.isAutomatic = automatic
      let others = transaction.snapshot.shared.remotes.filter { $0.target != target }
      guard others.count < Self.remoteLimit else {
        throw CofferError(
          .invalid, "A vault may have at most \(Self.remoteLimit) remotes. Remove one first.")
      }
      try transaction.setRemotes(others + [remote])
    }
  }
}

extension Transaction {
  mutating func changeRemote(_ target: Name, _ change: (inout Remote) -> Void) throws {
    var remotes = snapshot.shared.remotes
    for index in remotes.indices where remotes[index].target == target { change(&remotes[index]) }
    try setRemotes(remotes)
  }
}
