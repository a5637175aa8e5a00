import CofferCrypto
import CofferSystem

/// The keys of the days to come, which fading items need: a hash chain of which this device keeps
/// only today's link. A clock that has gone back gets a further chain for new items.
///
/// Copies of a value share the links that it has read. Each call drops those of days gone by.
package struct DayKeys: Sendable {
  package enum Advance: Equatable, Sendable {
    /// No link had to be replaced.
    case current
    case moved
    /// The clock is that many days ahead of a chain, which stays where it is.
    case heldBack(days: Int)
  }

  package enum Fate: Equatable, Sendable {
    case alive
    /// For good, whatever the clock says from now on.
    case faded
    /// The clock says that it has faded, but that jump is held back.
    case uncertain
    case unknownChain
  }

  static let chainLimit = 16
  /// Ten years, in days.
  static let horizon = 3653
  /// How many days ahead of its link a chain gives keys.
  static let reach = horizon + 47
  /// The seconds by which the clock may be behind a chain that new items still use.
  static let slack: Int64 = 300

  let settings: DeviceSettings
  let files: any FileLayer
  let clock: any TimeSource
  private let cache = LinkCache()

  /// It touches nothing.
  package init(_ settings: DeviceSettings, files: any FileLayer, clock: any TimeSource) {
    self.settings = settings
    self.files = files
    self.clock = clock
  }

  var record: ChainFiles {
    ChainFiles(folder: settings.stateFolder.appending("day-keys"), files: files)
  }

  /// Makes the first chain if there is none.
  package func prepare() throws {
    try files.makeFolders(record.folder)
    try record.changing { chains in
      if !chains.all.contains(where: { $0.phase == .inUse }) { _ = try start(in: &chains) }
    }
  }

  /// Moves every chain on to now, which destroys the keys of the days gone by.
  ///
  /// - Parameter confirm: Asked about a jump of over seven days, unless the clock is synchronised.
  /// - Throws: If a keystore cannot be reached. The time has been accepted all the same.
  @discardableResult
  package func advance(confirm: (Int) -> Bool) throws -> Advance {
    let (seen, now) = (try load(), clock.now)
    var trust = Trust(now: now)
    if let days = seen.all.compactMap({ $0.jump(to: now) }).max() {
      trust.believesJumps = clock.isSynchronized || confirm(days)
      if !trust.believesJumps { trust.heldBack = days }
    }
    var isMoved = false
    if seen.all.contains(where: { $0.isDue || trust.isNews(to: $0) }) {
      isMoved = try record.changing { try advance(&$0, trust) }
    }
    return trust.heldBack.map { .heldBack(days: $0) } ?? (isMoved ? .moved : .current)
  }

  /// ``advance(confirm:)`` on the way to other work. It does not ask, fail or wait for another
  /// process, and tries a keystore that is out of reach only once a minute.
  package func advanceInPassing() {
    guard let seen = try? load() else { return }
    let trust = trust(in: seen)
    let isResting = seen.failed.map { ($0..<$0.adding(seconds: 60)).contains(trust.now) } ?? false
    guard !isResting, seen.all.contains(where: { $0.isDue || trust.isNews(to: $0) }) else { return }
    try? record.changingIfFree { _ = try advance(&$0, trust) }
  }

  /// The key for a new item that fades at `deadline`, at most ten years ahead.
  package func key(fadingAt deadline: Instant) throws -> (chain: Identifier, key: Key<Role.Sealing>)
  {
    let now = clock.now
    guard deadline > now else { throw DayKeyError.alreadyPast }
    guard deadline.day - now.day <= Self.horizon else { throw DayKeyError.tooFarAhead }
    let kind = try DeviceKeys(settings, files: files).kind()

    func existing(in chains: Chains) throws -> (Identifier, Key<Role.Sealing>)? {
      let latest = now.adding(seconds: Self.slack)
      for chain in chains.all
      where chain.phase == .inUse && chain.accepted <= latest
        && chain.home.kind == kind ?? chain.home.kind
      {
        // The link is ahead of the record where an old copy of the state folder was put back.
        guard let first = try firstLink(of: chain), first.day <= latest.day,
          deadline.day - first.day <= Self.reach
        else { continue }
        guard deadline > chain.accepted, deadline.day >= first.day else {
          throw DayKeyError.alreadyPast
        }
        return (chain.id, cache.link(of: chain.id, on: deadline.day, from: first).sealing)
      }
      return nil
    }

    advanceInPassing()
    try files.makeFolders(record.folder)
    return try record.changing { chains in
      if let found = try existing(in: chains) { return found }
      let (id, first) = try start(in: &chains, at: now)
      return (id, cache.link(of: id, on: deadline.day, from: first).sealing)
    }
  }

  /// Whether an item's time has come. No keystore is asked.
  package func state(chain id: Identifier, deadline: Instant) throws -> Fate {
    let seen = try load()
    guard let chain = seen[id] else { return .unknownChain }
    if chain.accepted >= deadline { return .faded }
    let trust = trust(in: seen)
    guard trust.now >= deadline else { return .alive }
    guard trust.believes(chain) else { return .uncertain }
    // Noted at once, so that the answer stands if the clock goes back. It is true regardless.
    try? record.changing { chains in
      trust.apply(to: &chains)
      try record.note(chains)
    }
    return .faded
  }

  /// The key that ``key(fadingAt:)`` gave, or nil once its day has passed.
  ///
  /// - Throws: If the keystore cannot be reached, or the chain is not in it.
  package func key(chain id: Identifier, deadline: Instant) throws -> Key<Role.Sealing>? {
    guard let chain = try load()[id] else { throw DayKeyError.missing }
    guard deadline.day >= chain.accepted.day else { return nil }
    let first =
      try cache.earliest(of: id) ?? record.changing { try $0[id].flatMap(firstLink) }
    guard let first, deadline.day - first.day <= Self.reach else { throw DayKeyError.missing }
    return deadline.day < first.day
      ? nil : cache.link(of: id, on: deadline.day, from: first).sealing
  }

  /// Whether anything may be destroyed on the clock's word: it is synchronised, or this device has
  /// seen it get here without a jump that nobody confirmed.
  package var isClockBelieved: Bool {
    if clock.isSynchronized { return true }
    guard let chains = try? load().all, !chains.isEmpty else { return false }
    return chains.allSatisfy { $0.jump(to: clock.now) == nil }
  }

  /// The latest time that this device has believed, if it has a record of any.
  package var latestTime: Instant? { try? load().all.map(\.accepted).max() }

  private func load() throws -> Chains {
    let chains = try record.load()
    cache.forgetDays(before: { chains[$0]?.accepted.day ?? .max })
    return chains
  }

  /// The link that the keystore has. The caller holds the lock.
  private func firstLink(of chain: Chain) throws -> DayLink? {
    if let link = cache.earliest(of: chain.id), link.day >= chain.day { return link }
    let link = try withShelf(of: chain.id, at: chain.home) { try $0.earliest() }
    cache.restart(chain.id, from: link)
    return link
  }

  private func trust(in chains: Chains) -> Trust {
    let now = clock.now
    let isJump = chains.all.contains { $0.jump(to: now) != nil }
    return Trust(now: now, believesJumps: isJump && clock.isSynchronized)
  }

  /// Returns whether there was work in a keystore.
  private func advance(_ chains: inout Chains, _ trust: Trust) throws -> Bool {
    let isNews = chains.all.contains(where: trust.isNews)
    trust.apply(to: &chains)
    defer { cache.forgetDays(before: { chains[$0]?.accepted.day ?? .max }) }
    guard chains.all.contains(where: \.isDue) else {
      if isNews { try record.note(chains) }
      return false
    }
    try settle(&chains)
    return true
  }
}

/// What the clock says, and how far that is believed.
private struct Trust {
  let now: Instant
  var believesJumps = false
  var heldBack: Int?

  func believes(_ chain: Chain) -> Bool { believesJumps || chain.jump(to: now) == nil }

  /// Whether it is worth a write: another minute, or another day.
  func isNews(to chain: Chain) -> Bool {
    believes(chain) && (now >= chain.accepted.adding(seconds: 60) || now.day > chain.accepted.day)
  }

  func apply(to chains: inout Chains) {
    for index in chains.all.indices where believes(chains.all[index]) {
      chains.all[index].accepted = max(chains.all[index].accepted, now)
    }
  }
}
