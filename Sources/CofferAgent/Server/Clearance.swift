import CofferKit
import CofferSystem
import Synchronization

/// Whether one connection may see guarded fields: for a minute after it has given a ``Proof``.
final class Clearance: Sendable {
  static let lifetime = Duration.seconds(60)

  private let clock: any TimeSource
  private let last = Mutex<(end: Duration, isPassword: Bool)?>(nil)

  init(clock: any TimeSource) { self.clock = clock }

  func grant(on proof: Proof, by vault: Vault) throws {
    let isPassword = try vault.check(proof)
    last.withLock { $0 = (clock.uptime + Self.lifetime, isPassword) }
  }

  var isGranted: Bool { last.withLock { $0 }.map { clock.uptime < $0.end } ?? false }

  /// A PIN or a finger is no way round a folder's password.
  var isGrantedByPassword: Bool {
    last.withLock { $0 }.map { clock.uptime < $0.end && $0.isPassword } ?? false
  }

  func require() throws { guard isGranted else { throw CofferError.proofNeeded } }
}
