import CofferLedger
import CofferSystem

/// Has the vault remember how a sync that nobody watched has ended. It writes only if that is news.
package struct NoteSync: VaultRequest {
  package static let policy = Policy.passive

  private let target: Name
  private let problem: CofferError?

  package init(with target: Name, problem: CofferError?) {
    (self.target, self.problem) = (target, problem)
  }

  package func run(in vault: Vault) throws {
    let known = try vault.catalog.read { try $0.shared.state(SyncFailures.self)?.of(target) }
    guard known?.cause != problem?.description else { return }
    try vault.catalog.write { transaction in
      let others = transaction.snapshot.shared.remotes.map(\.target).filter { $0 != target }
      var all = try transaction.snapshot.shared.state(SyncFailures.self)?.all ?? []
      all.removeAll { !others.contains($0.target) }
      if let problem {
        all.append(
          .init(target: target, time: Timestamp(transaction.now), cause: problem.description))
      }
      try transaction.setState(all.isEmpty ? nil : SyncFailures(all: all))
    }
  }
}

/// The remotes whose last automatic sync failed.
struct SyncFailures: StoreState {
  struct Failure: Equatable, Sendable {
    let target: Name
    let time: Timestamp
    let cause: String
  }

  static let label = "sync-failures"

  fileprivate let all: [Failure]

  func of(_ target: Name) -> Failure? { all.first { $0.target == target } }
}

extension SyncFailures {
  init(from reader: inout ByteReader) throws {
    self.init(
      all: try reader.list {
        Failure(target: try $0.value(), time: try $0.value(), cause: try $0.text())
      })
  }

  func write(to writer: inout ByteWriter) {
    writer.list(all) { $0.values($1.target, $1.time, $1.cause) }
  }
}
