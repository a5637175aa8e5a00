import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferModel

/// The list of a vault's remotes.
package struct RemoteList {
  private static let limit = 8

  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  package init(of vault: LocalVault) { self.vault = vault }

  package func statuses() throws -> [RemoteStatus] {
    try catalog.read { snapshot in
      guard !snapshot.shared.remotes.isEmpty else { return [] }
      let digest = snapshot.shared.digest
      return try snapshot.shared.remotes.map {
        var status = RemoteStatus(
          target: $0.target, isAutomatic: $0.isAutomatic,
          isBehind: $0.view.heads.filter(\.isMerged).map(\.digest) != [digest],
          lastSynced: $0.view.synced.map(Timestamp.init))
        status.hasOffer = !$0.view.heads.allSatisfy(\.isMerged)
        status.hasOtherWords =
          try $0.ticket(in: snapshot.keyring).keyed.secret != vault.keyed.secret
        return status
      }
    }
  }

  /// Makes a place a remote of this vault, or does so anew if it has been emptied. It writes only a
  /// header there, and that only if the place has none; the first sync does the rest.
  ///
  /// - Parameter password: The one that opened the vault. It will open the remote too.
  package func add(
    _ target: Name, _ files: any RemoteFiles, password: SecretBytes, automatic: Bool
  ) throws {
    try translatingErrors {
      let known = try catalog.read { $0.shared.remotes }.first { $0.target == target }
      try files.prepare()
      let replica = try vault.replica(of: files)
      let found = HeaderFiles(
        try replica.headers(), isCostlyEnough: vault.isCostlyEnough)
      if let known, found.headers.contains(known.header) {
        throw CofferError(.conflict, "\(files.name) is a remote already.", remedy: .sync)
      }
      let verdict = catalog.storage.signs.verdict(among: replica.files.keys)
      if case .rivalled = verdict, try !catalog.read({ try $0.shared.trustedEpochs.isEmpty }) {
        throw CofferError(.conflict, .remoteHasMovedOn, remedy: .joinByPhrase)
      }
      let fitting = found.headers.first {
        $0.belongs(to: vault.keyed.secret) && $0.geometry == catalog.heap.geometry
      }
      // With the new password, its first sync asks for any new words.
      guard fitting != nil || found.isEmpty || verdict == .replaced else {
        throw CofferError(
          .conflict, "\(files.name) holds a store that does not have this one's Secret Key.",
          remedy: .chooseEmptyPlaceOrJoin)
      }
      let entrance =
        try fitting.map { KeyedHeader(header: $0, secret: vault.keyed.secret) }
        ?? known?.ticket(in: catalog.storage.keyring).keyed
        ?? KeyedHeader(
          header: Header(
            geometry: catalog.heap.geometry, cost: vault.keyed.header.cost,
            secret: vault.keyed.secret),
          secret: vault.keyed.secret)
      let ticket = try entrance.ticket(for: password)
      if fitting != nil { try requireOwn(replica, ticket, or: .chooseEmptyPlace) }
      if found.isEmpty {
        guard try !catalog.read({ try $0.shared.isOutdated }) else { throw CofferError.outdated }
        try files.put(entrance.header)
      }
      try save(target, ticket: ticket, automatic: automatic)
    }
  }

  /// A remote has no filler, so whoever opens one vault there would see that the rest is another.
  func requireOwn(_ replica: Replica, _ ticket: Ticket, or remedy: Remedy) throws {
    let (names, slots) = (replica.files.keys, SlotKeys(ticket, cipher: catalog.storage.keys.cipher))
    let signs = catalog.storage.signs
    func isOwn(_ name: BlockName) -> Bool {
      (catalog.storage.keys.recognize(name, as: BlockKind.allCases) ?? slots.recognize(name)) != nil
        || signs.recognizes(name)
    }
    guard names.isEmpty || names.contains(where: isOwn) else {
      throw CofferError(
        .conflict,
        "\(replica.name) holds blocks that are not this vault's, and two vaults in one remote give each other away.",
        remedy: remedy
      )
    }
  }

  /// Forgets a remote. What it holds stays there.
  package func remove(_ target: Name) throws {
    _ = try remotes(named: [target])
    try catalog.write {
      try $0.setRemotes($0.snapshot.shared.remotes.filter { $0.target != target })
      try $0.setUnusedBlocks([], at: target)
    }
  }

  /// Sets whether the agent syncs with a remote by itself.
  package func setAutomatic(_ isOn: Bool, for target: Name) throws {
    _ = try remotes(named: [target])
    try catalog.write { try $0.changeRemote(target) { $0.isAutomatic = isOn } }
  }

  /// The remotes of some targets, or with none, all. There is at least one.
  package func remotes(named targets: [Name]) throws -> [Remote] {
    let all = try catalog.read { $0.shared.remotes }
    guard !all.isEmpty else {
      throw CofferError(.notFound, "This vault has no remote.", remedy: .addRemote)
    }
    guard let unknown = targets.first(where: { !all.map(\.target).contains($0) }) else {
      return all.filter { targets.isEmpty || targets.contains($0.target) }
    }
    throw CofferError(
      .notFound, "\(unknown.bytes.printable) is not a remote of this vault.", remedy: .listRemotes)
  }

  package func save(_ target: Name, ticket: Ticket, automatic: Bool) throws {
    let device = try Devices(of: vault).own()
    try catalog.write { transaction in
      var remote = try Remote(target, ticket: ticket, keyring: catalog.storage.keyring)
      remote.isAutomatic = automatic
      let others = transaction.snapshot.shared.remotes.filter { $0.target != target }
      guard others.count < Self.limit else {
        throw CofferError(
          .invalid, "A vault may have at most \(Self.limit) remotes. Remove one first.")
      }
      try transaction.setRemotes(others + [remote])
      try transaction.setUnusedBlocks([], at: target)
      try transaction.setState(device)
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

extension RemoteFiles {
  func put(_ header: Header) throws {
    let copies = Dictionary(uniqueKeysWithValues: header.copies)
    try put(copies.keys.sorted()) { copies[$0] }
  }
}
