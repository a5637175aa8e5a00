import CofferKit
import CofferSystem
import Synchronization

/// Whether one connection may see guarded fields: for a minute after it has given a ``Proof``.
final class Clearance: Sendable {
  static let lifetime = Duration.seconds(60)

  private let clock: any TimeSource
  private let end = Mutex<Duration?>(nil)

  init(clock: any TimeSource) { self.clock = clock }

  func grant(on proof: Proof, by vault: Vault) throws {
    try vault.check(proof)
    end.withLock { $0 = clock.uptime + Self.lifetime }
  }

  var isGranted: Bool { end.withLock { $0 }.map { clock.uptime < $0 } ?? false }

  func require() throws { guard isGranted else { throw CofferError.proofNeeded } }
}
