import CofferKit
import CofferSystem
import Synchronization

/// The agent's side of one connection: runs each request on the vault, and relays its progress and
/// its bytes.
final class Exchange: Sendable {
  private let socket: Socket
  let state: LockState
  let clearance: Clearance
  private let clock: any TimeSource
  private let nextProgress: Mutex<Duration>
  /// The vault with the folders open that this client alone has given the password of.
  private let own = Mutex<Vault?>(nil)
  /// Nil unless the client speaks for a phone. Such a one hears none of the vault's notices.
  private let phoneKey: Mutex<String?>

  init(on socket: Socket, state: LockState, clock: any TimeSource, isPhone: Bool = false) {
    phoneKey = Mutex(isPhone ? "" : nil)
    self.socket = socket
    self.state = state
    clearance = Clearance(clock: clock)
    self.clock = clock
    nextProgress = Mutex(clock.uptime + .milliseconds(100))
  }

  /// Does what is asked, and answers. It throws only if the connection is of no more use.
  func serve(_ route: Route, body: ArraySlice<UInt8>) throws {
    let phoneKey = phoneKey.withLock { $0 }
    do {
      if let phoneKey, route.policy != .passive { try requirePairing(with: phoneKey) }
      try state.withVault(isUse: route.policy != .passive) { held in
        var vault = own.withLock { $0 } ?? held
        (vault.monitor, vault.assurance) = (relaying(held.monitor), clearance.assurance)
        vault.phoneKey = phoneKey
        if phoneKey == nil {
          state.takeNews().forEach(vault.monitor.tell)
        } else {
          vault.monitor.tell = state.leave
        }
        // The answer is part of the work: the agent does not end until it is on its way.
        do {
          var reply = try route.run(body, vault, self)
          defer { reply.wipe() }
          try send(.reply, reply[...])
        } catch let error as CofferError {
          try send(error.kind == .cancelled && state.isLocked ? .lockedMeanwhile : error)
        }
      }
    } catch let error as CofferError {
      try send(error)
    }
  }

  func show(phoneKey key: String) { phoneKey.withLock { $0 = key } }

  /// So that a stranger's requests do not keep the vault open.
  private func requirePairing(with key: String) throws {
    try state.withVault(isUse: false) { held in
      var vault = held
      (vault.phoneKey, vault.monitor.tell) = (key, state.leave)
      try vault.phone(granted: .add)
    }
  }

  /// Goes on with other keys.
  func proceed(with vault: Vault, forEveryone: Bool) {
    own.withLock { $0 = forEveryone ? nil : vault.atRest }
    if forEveryone { state.follow(vault.withoutLease) }
  }

  func send(_ error: CofferError) throws { try send(.failure, Wire.encode(error)[...]) }

  /// The agent's monitor, joined to the client's.
  private func relaying(_ agents: Monitor) -> Monitor {
    // A client that has gone shows as cancelled, so a failure to tell it more needs no handling.
    Monitor(
      progress: { [self] done, total in
        agents.progress(done, total)
        let now = clock.uptime
        let isDue = nextProgress.withLock { next in
          defer { if now >= next { next = now + .milliseconds(100) } }
          return now >= next
        }
        if isDue { try? send(.progress, ByteWriter.encode { $0.values(done, total) }[...]) }
      },
      tell: { [self] in try? send(.notice, Wire.encode($0)[...]) },
      isCancelled: { [socket] in socket.isReadable || agents.isCancelled() })
  }

  /// Takes the next part of a stream from the client. A client that goes away has not ended it.
  func pull(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    try send(.wantData, range.count.encoded[...])
    let received = try talking { stop in
      do { return try socket.receive(into: &buffer, range, until: stop) } catch is Cancelled {
        try socket.send(
          [Answer.failure.rawValue], Wire.encode(CofferError.lockedMeanwhile)[...], until: stop)
        throw Cancelled()
      }
    }
    guard let received else { throw Cancelled() }
    return received
  }

  func pullAll() throws -> [UInt8] {
    var (all, part) = ([UInt8](), [UInt8](repeating: 0, count: 1 << 20))
    while true {
      let count = try pull(into: &part, part.indices)
      all += part[..<count]
      if count < part.count { return all }
    }
  }

  func send(_ kind: Answer, _ bytes: ArraySlice<UInt8>) throws {
    guard kind != .data || !state.isLocked else { throw Cancelled() }
    try talking { try socket.send([kind.rawValue], bytes, until: $0) }
  }

  /// After a failure part of a message may have crossed, so the connection is ended. After a lock,
  /// nothing waits for a client.
  private func talking<Result>(_ body: (Cancellation) throws -> Result) throws -> Result {
    do { return try body(Cancellation { [state] in state.isLocked }) } catch {
      socket.shutDown()
      throw Cancelled()
    }
  }
}
