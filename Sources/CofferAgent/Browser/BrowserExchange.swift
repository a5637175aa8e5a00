import CofferCredentials
import CofferCrypto
import CofferDevice
import CofferKit
import CofferSystem

/// The agent's side of a connection from a browser's host. It trusts the host with nothing: every
/// limit on what a browser gets is kept here. No request counts as a use of the vault.
final class BrowserExchange {
  /// How many of one connection's requests may wait for the person.
  static let pendingLimit = 8
  /// The most bytes in a request.
  static let frameLimit = 1 << 20

  private let state: LockState
  let clock: any TimeSource
  let lock: () -> Void
  private var knownPairings: Pairings?
  private var pairing: Pairing?
  /// The ids of the logins that it has been given.
  var served: Set<String> = []
  private var asked: [String: BrowserRequest.Kind] = [:]

  init(state: LockState, clock: any TimeSource, lock: @escaping () -> Void) {
    self.state = state
    self.clock = clock
    self.lock = lock
  }

  deinit { reset() }

  /// Serves until the host goes or the agent locks. The host learns of a lock from the end.
  func serve(on socket: Socket) throws {
    defer { socket.shutDown() }
    let untilLocked = Cancellation { [state] in state.isLocked }
    var patience: Duration? = Frame.patience
    while var request = try socket.receive(
      limit: Self.frameLimit, patience: patience, until: untilLocked)
    {
      patience = nil
      var answer = try answer(to: request)
      defer {
        request.wipe()
        answer.wipe()
      }
      try socket.send(answer[...], patience: Frame.patience)
    }
  }

  private func answer(to frame: [UInt8]) throws -> [UInt8] {
    guard case .request(let name, let body)? = try? Frame(frame) else { return Answer.refusal }
    do {
      guard let route = BrowserRoute.all.first(where: { $0.name == name }) else {
        throw CofferError.unknownRequest
      }
      return try state.withVault(isUse: false) { vault in
        if route.needsPairing { try pairings(of: vault).require(pairing) }
        return [BrowserAnswer.reply.rawValue] + (try route.run(body, vault, self))
      }
    } catch let refusal as WebAuthnRefusal {
      return [BrowserAnswer.passkeyRefusal.rawValue, refusal.rawValue]
    } catch let refusal as BrowserRefusal {
      return [BrowserAnswer.refusal.rawValue, refusal.rawValue]
    } catch  where CofferError(error).reason == .agentLocked {
      return [BrowserAnswer.refusal.rawValue, BrowserRefusal.locked.rawValue]
    } catch {
      return [BrowserAnswer.failure.rawValue] + (try Wire.encode(CofferError(error)))
    }
  }

  func pairings(of vault: Vault) throws -> Pairings {
    let pairings = try knownPairings ?? vault.store.pairings
    knownPairings = pairings
    return pairings
  }

  func reset() {
    asked.keys.forEach(state.approvals.withdraw)
    (pairing, served, asked) = (nil, [], [:])
  }

  func identify(by credentials: [BrowserCredential], among all: [Pairing]) throws -> Pairing {
    let found = all.first { pairing in
      credentials.contains { $0.id == pairing.id && pairing.accepts(key: $0.key) }
    }
    if found != pairing { served = [] }
    pairing = found
    guard let found else { throw BrowserRefusal.unpaired }
    return found
  }

  /// Puts a question to the person, and returns its id.
  func ask(
    _ kind: BrowserRequest.Kind, browser: String? = nil, in ceremony: Ceremony? = nil,
    accounts: [String] = [], work: @escaping Approvals.Work
  ) throws -> String {
    guard asked.count < Self.pendingLimit else { throw BrowserRefusal.denied }
    // A page may use the passkey of another site that lists it, and then the person sees both.
    let origin = ceremony.map { $0.page.origin + ($0.isRelated ? " (for \($0.relyingParty))" : "") }
    let request = BrowserRequest(
      id: Random.bytes(4).hex, kind: kind, browser: browser ?? pairing?.id ?? "",
      origin: origin ?? "", accounts: accounts,
      verification: ceremony?.verification ?? .discouraged, secondsLeft: BrowserRequest.lifetime)
    state.approvals.add(request, work: work)
    asked[request.id] = kind
    return request.id
  }

  /// An answer is given once, and only to the connection that asked.
  func outcome(of id: String, _ pairings: Pairings) throws -> [UInt8]? {
    guard let kind = asked[id] else { throw BrowserRefusal.denied }
    var isOver = true
    defer {
      if isOver {
        asked[id] = nil
        state.approvals.withdraw(id)
      }
    }
    if kind != .pair { try pairings.require(pairing) }
    let answer = try state.approvals.outcome(of: id)
    isOver = answer != nil
    return answer
  }

  func requireServed(_ id: String) throws -> String {
    guard served.contains(id) else { throw BrowserRefusal.notServed }
    return id
  }
}

extension Pairings {
  /// It reads the file each time, so that to revoke a pairing ends it at once.
  fileprivate func require(_ pairing: Pairing?) throws {
    guard let pairing, try all.contains(pairing) else { throw BrowserRefusal.unpaired }
  }
}
