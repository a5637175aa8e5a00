import CofferSystem

/// Keeps ``Chains`` in two records. `latest` is the one that is read. It is replaced without a sync
/// as time passes, so a power cut can spoil it, and then `synced` stands in.
struct ChainFiles {
  let folder: FilePath
  let files: any FileLayer

  private var latest: FilePath { folder.appending("latest") }
  private var synced: FilePath { folder.appending("synced") }

  var paths: [FilePath] { [synced, latest] }

  func load() throws -> Chains {
    do {
      if let chains: Chains = try files.record(at: latest) { return chains }
    } catch KeystoreError.damaged(let path) {
      guard try files.exists(synced) else { throw KeystoreError.damaged(path) }
    }
    return try files.record(at: synced) ?? Chains()
  }

  func save(_ chains: Chains) throws {
    for path in paths { try files.save(chains, at: path, replacing: true) }
  }

  /// Saves a change that a power cut may undo: one of the times alone.
  func note(_ chains: Chains) throws { try files.saveWithoutSyncing(chains, at: latest) }

  /// Lends `body` the chains with all other writers shut out. It saves what it changes itself.
  func changing<Result>(_ body: (inout Chains) throws -> Result) throws -> Result {
    try files.holding(folder) {
      var chains = try load()
      return try body(&chains)
    }
  }

  /// The same, but it does nothing if another writer is at work.
  func changingIfFree(_ body: (inout Chains) throws -> Void) throws {
    guard let lock = try files.tryLock(folder, exclusive: true) else { return }
    var chains = try load()
    try withExtendedLifetime(lock) { try body(&chains) }
  }
}
