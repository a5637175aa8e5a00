import CofferCatalog
import CofferCrypto
import CofferSystem
import Dispatch
import Synchronization

/// The leases of the work that is under way in an open vault, by their names. Every closing of a folder
/// goes through here, so that none misses a lease.
final class Leases: Sendable {
  /// Keeps a lease in use for as long as it lives.
  final class Hold: Sendable {
    let lease: FolderLease
    private let release: @Sendable () -> Void

    fileprivate init(_ lease: FolderLease, release: @escaping @Sendable () -> Void) {
      (self.lease, self.release) = (lease, release)
    }

    deinit { release() }
  }

  private struct Entry {
    let lease = FolderLease()
    var holds = 0
    /// Whether it waits for another hold after its last one.
    var isAwaited: Bool
    var lastUse: Duration
  }

  /// How long a lease waits for its next hold. Whoever has its name may have died.
  static let patienceSeconds = 60

  private let clock: any TimeSource
  private let entries = Mutex<[String: Entry]>([:])

  init(clock: any TimeSource) { self.clock = clock }

  /// - Parameter name: Without one, it is a new lease that ends with this hold.
  func hold(_ name: String?, in catalog: Catalog) -> Hold {
    let key = name ?? Identifier.random().description
    change { _ in }
    let lease = entries.withLock { entries in
      var entry = entries[key] ?? Entry(isAwaited: name != nil, lastUse: clock.uptime)
      entry.holds += 1
      entry.lease.admit(catalog.commonKeys)
      entries[key] = entry
      return entry.lease
    }
    return Hold(lease) { [self] in release(key) }
  }

  /// Ends a lease as soon as nobody holds it.
  func end(_ name: String) { change { $0[name]?.isAwaited = false } }

  /// The ids of the keys that have been lent.
  var keys: [Identifier] { entries.withLock { $0.values.flatMap(\.lease.keys) } }

  /// Closes folders for everybody. Returns whether any was open to more than a lease.
  func close(in catalog: Catalog, where isGoing: (Identifier) -> Bool) -> Bool {
    entries.withLock { entries in
      for entry in entries.values { entry.lease.close(where: isGoing) }
      return catalog.close(where: isGoing)
    }
  }

  /// Closes every folder for all but the leases that there are. Returns whether any was open.
  func closeToOthers(in catalog: Catalog) -> Bool {
    change { _ in }
    return entries.withLock { catalog.close(lendingTo: $0.values.map(\.lease)) { _ in true } }
  }

  func takeKeysBack() { entries.withLock { for entry in $0.values { entry.lease.giveBack() } } }

  private func release(_ key: String) {
    change { entries in
      entries[key]?.holds -= 1
      entries[key]?.lastUse = clock.uptime
    }
    DispatchQueue.global().asyncAfter(deadline: .now() + .seconds(Self.patienceSeconds + 1)) {
      [weak self] in self?.change { _ in }
    }
  }

  /// Afterwards those that are over have gone.
  private func change(_ body: (inout [String: Entry]) -> Void) {
    let earliest = clock.uptime - .seconds(Self.patienceSeconds)
    entries.withLock { entries in
      body(&entries)
      for (key, entry) in entries
      where entry.holds == 0 && (!entry.isAwaited || entry.lastUse <= earliest) {
        entry.lease.giveBack()
        entries[key] = nil
      }
    }
  }
}
