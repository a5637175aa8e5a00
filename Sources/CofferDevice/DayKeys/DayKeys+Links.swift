import CofferCrypto
import CofferSystem

// Every change to a keystore. The record names a place before a link goes there, and until that
// link has gone, so whatever a crash leaves is found again.
extension DayKeys {
  /// Starts a chain in the device's keystore. The caller holds the lock.
  func start(in chains: inout Chains, at time: Instant? = nil) throws -> (Identifier, DayLink) {
    // This clears away earlier starts that failed. Another chain's trouble is no reason to stop.
    if chains.all.contains(where: { $0.phase == .starting }) { try? settle(&chains) }
    guard chains.all.count < Self.chainLimit else { throw DayKeyError.tooManyChains }
    let (keys, now) = (DeviceKeys(settings, files: files), time ?? clock.now)
    let chain = Chain(
      id: .random(), phase: .starting, accepted: now, day: now.day,
      home: try newHome(keys.kind() ?? keys.bestAvailable()))
    chains.all.append(chain)
    try record.save(chains)
    let link = DayLink(randomOn: chain.day)
    try withShelf(of: chain.id, at: chain.home) { try $0.put(link) }
    chains.all[chains.all.count - 1].phase = .inUse
    try record.save(chains)
    return (chain.id, link)
  }

  /// Brings the keystores in line with the record, each chain whatever becomes of the others. The
  /// caller holds the lock.
  func settle(_ chains: inout Chains) throws {
    // A killed process may have left the two records apart. Nothing is destroyed on the word of one.
    try record.save(chains)
    var failure: (any Error)?
    for index in chains.all.indices.reversed() where chains.all[index].isDue {
      do {
        let chain = chains.all[index]
        if chain.phase == .starting {
          try withShelf(of: chain.id, at: chain.home) { try $0.removeLinks() }
          chains.all.remove(at: index)
        } else {
          try settle(&chains.all[index])
        }
      } catch {
        failure = error
      }
    }
    try sweep()
    chains.failed = failure == nil ? nil : clock.now
    try record.save(chains)
    if let failure { throw failure }
  }

  /// Takes every chain to the keystore of that kind. If it is interrupted, a second run finishes.
  func move(to kind: KeystoreKind) throws {
    guard try files.exists(record.folder) else { return }
    try record.changing { chains in
      try settle(&chains)
      for (index, chain) in chains.all.enumerated()
      where chain.phase == .inUse && chain.home.kind != kind {
        guard let link = try withShelf(of: chain.id, at: chain.home, { try $0.earliest() }) else {
          continue
        }
        let target = try newHome(kind)
        guard target.kind != chain.home.kind else { continue }
        chains.all[index].leftoverCopies = [target]
        try record.save(chains)
        try withShelf(of: chain.id, at: target) { try $0.put(link) }
        (chains.all[index].home, chains.all[index].leftoverCopies) = (target, [chain.home])
        try settle(&chains)
      }
    }
  }

  /// Stops trying the chains that are out of reach, and takes up again those that are back.
  func setAsideUnreachable() throws {
    guard try files.exists(record.folder) else { return }
    try record.changing { chains in
      func isReachable(_ id: Identifier, _ home: Chain.Home) -> Bool {
        (try? withShelf(of: id, at: home) { try $0.days() }) != nil
      }
      chains.all.removeAll { $0.phase == .starting && !isReachable($0.id, $0.home) }
      for (index, chain) in chains.all.enumerated() where chain.phase != .starting {
        chains.all[index].phase = isReachable(chain.id, chain.home) ? .inUse : .setAside
        chains.all[index].leftoverCopies.removeAll { !isReachable(chain.id, $0) }
      }
      try record.save(chains)
    }
  }

  /// Puts a copy in place of each file that is replaced as the days pass.
  ///
  /// - Returns: The old files. For as long as they last, no other gets their inodes.
  package func renewFiles() throws -> [AnyObject] {
    guard try files.exists(record.folder) else { return [] }
    return try record.changing { _ in
      let links = try files.secretNames(in: linkFolder).map(linkFolder.appending)
      return try (record.paths + links).filter(files.exists).compactMap { path in
        let old = try files.open(path)
        guard var bytes = try files.read(path, limit: usualRecordLimit) else { return nil }
        defer { bytes.wipe() }
        try files.write(bytes, to: path, replacing: true)
        return old
      }
    }
  }

  func withShelf<Result>(
    of chain: Identifier, at home: Chain.Home, _ body: (any Shelf) throws -> Result
  ) throws -> Result {
    switch home {
    case .file:
      try body(
        KeystoreShelf(keystore: FileKeystore(folder: linkFolder, files: files), chain: chain))
    case .secretService:
      try body(KeystoreShelf(keystore: keyring, chain: chain))
    case .tpm(let primary, let authorization):
      try TPM(tcti: settings.tcti).withSession(expecting: primary) {
        try body(
          TPMShelf(
            memory: TPMMemory(session: $0), chain: chain,
            authorization: SecretBytes(copying: authorization)))
      }
    }
  }

  private func settle(_ chain: inout Chain) throws {
    let today = chain.accepted.day
    chain.day = try withShelf(of: chain.id, at: chain.home) { try $0.moveOn(to: today) } ?? today
    chain.accepted = max(chain.accepted, Instant(day: chain.day))
    for place in chain.leftoverCopies {
      try withShelf(of: chain.id, at: place) { try $0.removeLinks() }
    }
    chain.leftoverCopies = []
  }

  /// Removes the drafts of killed processes, which may hold a link, and makes their removals last.
  private func sweep() throws {
    for folder in [record.folder, linkFolder] where try files.exists(folder) {
      for name in try files.list(folder) where name.starts(with: draftPrefix.utf8) {
        try files.remove(folder.appending(name))
      }
      try files.syncFolder(folder)
    }
  }

  private func newHome(_ kind: KeystoreKind) throws -> Chain.Home {
    switch kind {
    case .file:
      return .file
    case .secretService where keyring.keepsWhatIsDeleted:
      return .file
    case .secretService:
      try keyring.rebind()
      return .secretService
    case .tpm:
      let known = try DeviceKeys(settings, files: files).tpm.primary()
      let primary = try TPM(tcti: settings.tcti).withSession(expecting: known, \.name)
      return .tpm(primary, authorization: Random.bytes(32))
    }
  }

  // Links stand apart from the device's other secrets, which a move would seal into files.

  private var linkFolder: FilePath { record.folder.appending("links") }

  private var keyring: SecretServiceKeystore {
    SecretServiceKeystore(
      folder: record.folder.appending("secret-service"), bus: settings.sessionBus, files: files)
  }
}
