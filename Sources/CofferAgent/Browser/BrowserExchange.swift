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

  private let state: LockState
  private let clock: any TimeSource
  private let lock: () -> Void
  private var knownPairings: Pairings?
  private var pairing: Pairing?
  /// The ids of the logins that it has been given.
  private var served: Set<String> = []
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
    let untilLocked = Cancellation { [state] in state.timeLeft == nil }
    var patience: Duration? = Agent.patience
    while var request = try socket.receive(
      limit: BrowserOperation.requestLimit, patience: patience, until: untilLocked)
    {
      patience = nil
      var answer = answer(to: request)
      defer {
        request.wipe()
        answer.wipe()
      }
      try socket.send(answer[...], patience: Agent.patience)
    }
  }

  private func answer(to request: [UInt8]) -> [UInt8] {
    var reader = ByteReader(request[...])
    do {
      guard try reader.byte() == BrowserOperation.version else { throw CofferError.otherVersion }
      let operation: BrowserOperation = try reader.choice()
      return try state.withVault(isUse: false) {
        [BrowserAnswer.reply.rawValue] + (try perform(operation, &reader, on: $0)).encoded
      }
    } catch let refusal as WebAuthnRefusal {
      return [BrowserAnswer.passkeyRefusal.rawValue, refusal.rawValue]
    } catch {
      let error: any Error =
        error as? CofferError == .agentLocked
        ? BrowserRefusal.locked : error is Malformed ? CofferError.otherVersion : error
      guard let refusal = error as? BrowserRefusal else {
        return [BrowserAnswer.failure.rawValue] + CofferError(error).encoded
      }
      return [BrowserAnswer.refusal.rawValue, refusal.rawValue]
    }
  }

  private func perform(_ operation: BrowserOperation, _ reader: inout ByteReader, on vault: Vault)
    throws -> any BinaryCoded
  {
    func next<Argument: BinaryCoded>() throws -> Argument { try reader.value() }
    let pairings = try knownPairings ?? vault.pairings
    knownPairings = pairings
    if ![.hash, .identify, .pair, .outcome, .reset].contains(operation) {
      try pairings.require(pairing)
    }
    switch operation {
    case .hash: return try pairings.hash()
    case .identify: return try identify(by: next(), among: pairings.all).id
    case .pair: return try pair(next(), in: pairings)
    case .outcome: return try outcome(of: next(), pairings).map { Name($0) } as Name?
    case .reset: reset()
    case .pairing: break
    case .logins:
      let logins = try vault.logins(forPage: next())
      served.formUnion(logins.map(\.id))
      return logins
    case .code: return try vault.siteLogin(requireServed(next())).code as String?
    case .save: try vault.save(next(), in: next() as ItemPath?)
    case .update: try vault.update(requireServed(next()), to: next())
    case .generate: return Name(Generator.standard.next())
    case .lock: lock()
    case .register:
      return try register(next(), Ceremony(next(), domains: Domains()), next() as ItemPath?, vault)
    case .signIn: return try signIn(Ceremony(next(), domains: Domains()), vault)
    }
    return true
  }

  private func reset() {
    asked.keys.forEach(state.approvals.withdraw)
    (pairing, served, asked) = (nil, [], [:])
  }

  private func identify(by credentials: [BrowserCredential], among all: [Pairing]) throws -> Pairing
  {
    let found = all.first { pairing in
      credentials.contains { $0.id == pairing.id && pairing.accepts(key: $0.key) }
    }
    if found != pairing { served = [] }
    pairing = found
    guard let found else { throw BrowserRefusal.unpaired }
    return found
  }

  /// - Parameter wanted: The browser's name, and the key that it will show.
  private func pair(_ wanted: BrowserCredential, in pairings: Pairings) throws -> String {
    guard wanted.key.count == 32, (1...Pairings.nameLimit).contains(wanted.id.utf8.count),
      wanted.id.allSatisfy({ $0.isASCII && $0.isLetter })
    else { throw BrowserRefusal.unpaired }
    return try ask(.pair, browser: wanted.id) { [clock] _, _ in
      try pairings.add(wanted.id, key: wanted.key, at: clock.now).id
    }
  }

  private func register(
    _ account: PasskeyAccount, _ ceremony: Ceremony, _ folder: ItemPath?, _ vault: Vault
  ) throws -> String {
    try ceremony.check(account, beside: vault.passkeys(for: ceremony).map(\.passkey))
    return try ask(.register, in: ceremony, accounts: [account.name]) { vault, consent in
      try vault.register(
        account, in: ceremony, folder: folder, keeping: consent.keeping,
        isVerified: consent.isVerified)
    }
  }

  private func signIn(_ ceremony: Ceremony, _ vault: Vault) throws -> String {
    let allowed = try vault.passkeys(for: ceremony).filter { ceremony.allows($0.passkey) }
    guard !allowed.isEmpty else { throw WebAuthnRefusal.noPasskey }
    let names = allowed.map { "\($0.passkey.userName) (\($0.path))" }
    let ids = allowed.map(\.id)
    return try ask(.signIn, in: ceremony, accounts: names) { vault, consent in
      try vault.sign(ceremony, with: ids[consent.account], isVerified: consent.isVerified)
    }
  }

  /// Puts a question to the person, and returns its id.
  private func ask(
    _ kind: BrowserRequest.Kind, browser: String? = nil, in ceremony: Ceremony? = nil,
    accounts: [String] = [], work: @escaping Approvals.Work
  ) throws -> String {
    guard asked.count < Self.pendingLimit else { throw BrowserRefusal.denied }
    let request = BrowserRequest(
      id: Random.bytes(4).hex, kind: kind, browser: browser ?? pairing?.id ?? "",
      origin: ceremony?.page.origin ?? "", accounts: accounts,
      verification: ceremony?.verification ?? .discouraged, secondsLeft: BrowserRequest.lifetime)
    state.approvals.add(request, work: work)
    asked[request.id] = kind
    return request.id
  }

  /// An answer is given once, and only to the connection that asked.
  private func outcome(of id: String, _ pairings: Pairings) throws -> [UInt8]? {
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

  private func requireServed(_ id: String) throws -> String {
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
