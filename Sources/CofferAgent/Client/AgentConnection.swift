import CofferKit
import CofferLedger
import CofferSystem

/// A connection to one agent. It never reconnects, since another agent may hold another vault.
package final class AgentConnection {
  /// How long an agent may take over what involves no work.
  private static let patience = Duration.seconds(30)

  private let socket: Socket

  /// Nil if no agent listens there.
  package init?(to address: AgentAddress) throws {
    guard let socket = try Socket(toAgentAt: address.socket) else { return nil }
    self.socket = socket
  }

  /// Nil if the agent is locking, or has just ended. One of an earlier version ends on being asked.
  package func status(_ monitor: Monitor) throws -> AgentStatus? {
    guard let (answer, rest) = try ask(Frame.greetingBytes, monitor) else { return nil }
    guard answer == .locked else { return try understand { try Wire.decode(from: rest) } }
    monitor.tell("The agent was that of an earlier Coffer, and has been ended.")
    try waitForEnd(until: monitor.cancellation)
    return nil
  }

  /// Has an agent of any version take no more requests. Returns how many it has yet to finish.
  @discardableResult
  package func lock(_ monitor: Monitor) throws -> Int {
    guard let (_, rest) = try ask(Frame.lockBytes, monitor) else { return 0 }
    return try understand { try Int(decoding: rest) }
  }

  /// Returns once the agent's process, and so its memory, is gone.
  package func waitForEnd(until stop: Cancellation) throws {
    do { while try socket.receive(limit: 0, until: stop) != nil {} } catch is Socket.Fault {}
  }

  /// Sends a request, and relays what comes back until its reply does.
  func call<Asked: WireRequest>(
    _ request: Asked, _ monitor: Monitor, source given: Source = { _, _ in 0 },
    sink: Sink = { _ in }
  ) throws -> Asked.Reply {
    var body = try Wire.encode(request)
    defer { body.wipe() }
    let head = Frame.head(of: Asked.name)
    guard Asked.isBulk || head.count + body.count <= Frame.limit else {
      throw CofferError(
        .invalid, "That is more than \(Frame.limit >> 20) MiB at once. Do it in parts.")
    }
    do {
      try socket.send(head[...], Asked.isBulk ? [] : body[...], until: monitor.cancellation)
    } catch Socket.Fault.closed {
      throw CofferError.agentLocked
    }
    let reply =
      try Asked.isBulk
      ? relay(monitor, source: source(of: body[...]), sink: sink)
      : relay(monitor, source: given, sink: sink)
    return try understand { try Asked.decodeReply(reply) }
  }

  /// Returns the bytes of the reply.
  private func relay(_ monitor: Monitor, source: Source, sink: Sink) throws -> ArraySlice<UInt8> {
    // The agent is told, and its answer awaited, because only it knows what was done by then.
    let relayStop = Cancellation { [socket] in
      if monitor.isCancelled() { socket.stopSending() }
      return false
    }
    var buffer: [UInt8] = []
    defer { buffer.wipe() }
    while let (answer, rest) = try receive(patience: nil, until: relayStop) {
      switch answer {
      case .reply: return rest
      case .failure: throw try understand { try Wire.decode(CofferError.self, from: rest) }
      case .locked, .refused: throw CofferError.otherVersion
      case .notice: monitor.tell(try understand { try Wire.decode(from: rest) })
      case .data: try sink(rest)
      case .progress:
        var reader = ByteReader(rest)
        try understand { monitor.progress(try reader.value(), try reader.value()) }
      case .wantData:
        let wanted = min(max(0, try understand { try Int(decoding: rest) }), Frame.limit)
        if buffer.count < wanted { buffer = [UInt8](repeating: 0, count: wanted) }
        let count: Int
        do { count = try source(&buffer, 0..<wanted) } catch {
          abandon()
          throw error
        }
        // If the agent has given up, it says why in its next message.
        do { try socket.send(buffer[..<count]) } catch Socket.Fault.closed {}
      }
      try relayStop.check()
    }
    throw CofferError.agentEnded
  }

  /// Sends a frame that gets one answer at once. Nil if the agent is locking, or has ended.
  private func ask(_ frame: [UInt8], _ monitor: Monitor) throws -> (Answer, ArraySlice<UInt8>)? {
    do { try socket.send(frame[...], until: monitor.cancellation) } catch Socket.Fault.closed {
      return nil
    }
    guard let (answer, rest) = try receive(patience: Self.patience, until: monitor.cancellation)
    else { return nil }
    if answer == .refused { throw CofferError.otherVersion }
    guard answer == .failure else { return (answer, rest) }
    let error = try understand { try Wire.decode(CofferError.self, from: rest) }
    guard error.reason == .agentLocked else { throw error }
    return nil
  }

  /// Nil once the agent has gone.
  private func receive(patience: Duration?, until stop: Cancellation) throws -> (
    Answer, ArraySlice<UInt8>
  )? {
    do {
      guard
        let message = try socket.receive(limit: Int(UInt32.max), patience: patience, until: stop)
      else { return nil }
      var reader = ByteReader(message[...])
      return (try understand { try reader.choice() }, reader.rest)
    } catch Socket.Fault.stalled {
      throw CofferError(.failed, "The agent does not answer.", remedy: .endAgent)
    } catch Socket.Fault.closed {
      return nil
    }
  }

  private func understand<Value>(_ decode: () throws -> Value) throws -> Value {
    do { return try decode() } catch is Malformed {
      throw CofferError(.failed, "The agent's answer makes no sense.", remedy: .replaceAgent)
    }
  }

  /// Cancels the request, and gives the agent time to take back what it has written.
  private func abandon() {
    socket.stopSending()
    while (try? socket.receive(limit: 64 << 10, patience: .seconds(30))) != nil {}
  }
}
