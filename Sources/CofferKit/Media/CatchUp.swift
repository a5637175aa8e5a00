import CofferCatalog
import CofferCrypto
import CofferSystem
import Synchronization

/// Takes the next step in examining files unasked: thumbnails and facts first, and then text. An agent
/// performs one value again and again, which remembers how far it has come. The reply tells whether it
/// has examined any.
package final class CatchUp: VaultRequest, Sendable {
  package static let policy = Policy.passive

  /// It begins once no file has been stored for so long.
  package static let quiet = Duration.seconds(10)
  /// How long a step lasts, each twice the one before. A commit has pages drawn anew and remotes
  /// synced, so the first results come soon and the later ones seldom.
  private static let budgets = Duration.seconds(5)...Duration.seconds(160)
  /// How long a file that has failed waits, and all work of its kind after a step that has.
  package static let rest = (file: Duration.seconds(3600), step: Duration.seconds(600))
  private static let mostFiles = 5000

  /// What changes when a file is stored, by this process or another.
  private struct Signs: Equatable {
    let intake: Int
    let entries: Int
  }

  private struct State {
    var backlog = Backlog()
    var signs: Signs?
    var quietFrom = Duration.zero
    var restingUntil: [ExaminationKind: Duration] = [:]
    var sidecarsRestUntil = Duration.zero
    var nextForgiving = Duration.zero
    var budget = CatchUp.budgets.lowerBound
  }

  private let state = Mutex(State())

  package init() {}

  package func run(in opened: Vault) throws -> Bool {
    var vault = opened
    // That consent was for what the person stored.
    vault.acceptsPoorHiding = false
    let (catalog, clock) = (vault.catalog, vault.store.environment.clock)
    return try state.withLock { state in
      let signs = Signs(intake: catalog.intake, entries: try catalog.read(\.tree.entries.count))
      if signs != state.signs {
        (state.signs, state.budget) = (signs, Self.budgets.lowerBound)
        state.quietFrom = clock.uptime + Self.quiet
      }
      guard clock.uptime >= state.quietFrom else { return false }
      if clock.uptime >= state.nextForgiving {
        state.backlog.forgive()
        state.nextForgiving = clock.uptime + Self.rest.file
      }
      if clock.uptime >= state.sidecarsRestUntil, (try? vault.perform(ApplySidecars())) == nil {
        state.sidecarsRestUntil = clock.uptime + Self.rest.step
      }
      try state.backlog.update(from: catalog)
      for kind in ExaminationKind.allCases where clock.uptime >= state.restingUntil[kind] ?? .zero {
        guard kind == .facts || vault.store.environment.readsText else { continue }
        do {
          if let hasWorked = try step(kind, &state, in: vault) { return hasWorked }
        } catch {
          state.restingUntil[kind] = clock.uptime + Self.rest.step
          state.budget = Self.budgets.lowerBound
          throw error
        }
      }
      return false
    }
  }

  /// Nil if no file is waiting.
  private func step(_ kind: ExaminationKind, _ state: inout State, in vault: Vault) throws -> Bool?
  {
    let (catalog, interruption) = (vault.catalog, Self.interruption(of: vault))
    let subjects = try state.backlog.next(kind, atMost: Self.mostFiles, in: vault)
    guard !subjects.isEmpty else { return nil }
    // Whoever holds the lock may be storing files, or examining these.
    guard try catalog.whileBlocksAreIdle({}) else { return false }
    try NoteWriter(catalog: catalog).requireRoom(for: [])
    let examination = try Examination(
      kind, of: subjects, .unasked(budget: state.budget, interruption: interruption), in: vault)
    defer { state.backlog.settle(examination.settled, for: kind) }
    try examination.run()
    state.budget = min(state.budget * 2, Self.budgets.upperBound)
    return !examination.settled.isEmpty
  }

  /// A step ends when a file is stored, and when the vault or a folder locks, so that no worker keeps
  /// what was in it. It also ends when a folder opens, whose thumbnails should not wait for text.
  private static func interruption(of vault: Vault) -> Cancellation {
    let catalog = vault.catalog
    let glance: @Sendable () -> [Int] = {
      [catalog.intake, catalog.closings, catalog.openKeys.count]
    }
    return Cancellation { [before = glance(), monitor = vault.monitor] in
      monitor.isCancelled() || glance() != before
    }
  }
}
