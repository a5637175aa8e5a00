import CofferKit
import CofferSystem

/// A connection to one agent. It never reconnects, since another agent may hold another vault.
package final class AgentConnection {
  private let socket: Socket

  /// Nil if no agent listens there.
  package init?(to address: AgentAddress) throws {
    guard let socket = try Socket(toAgentAt: address.socket) else { return nil }
    self.socket = socket
  }

  /// Nil if the agent is locking, or has just ended.
  package func status(_ monitor: Monitor) throws -> AgentStatus? {
    do { return try call(.status, monitor) as AgentStatus } catch let error as CofferError
      where error.kind == .locked
    { return nil }
  }

  /// Has the agent take no more requests. Returns how many it has yet to finish.
  @discardableResult
  package func lock(_ monitor: Monitor) throws -> Int {
    do { return try call(.lock, monitor) } catch let error as CofferError
      where error.kind == .locked
    { return 0 }
  }

  /// Returns once the agent's process, and so its memory, is gone.
  package func waitForEnd(until stop: Cancellation) throws {
    do { while try socket.receive(limit: 0, until: stop) != nil {} } catch is Socket.Fault {}
  }

  /// Sends a request, and relays what comes back until its reply does.
  func call<Reply: BinaryCoded>(
    _ operation: Operation, _ monitor: Monitor, _ arguments: [UInt8] = [],
    source: (inout [UInt8], Range<Int>) throws -> Int = { _, _ in 0 },
    sink: (ArraySlice<UInt8>) throws -> Void = { _ in }
  ) throws -> Reply {
    guard arguments.count + 2 <= Operation.requestLimit else {
      throw CofferError(
        .invalid, "That is more than \(Operation.requestLimit >> 20) MiB at once. Do it in parts.")
    }
    do {
      try socket.send(
        [Operation.version, operation.rawValue], arguments[...], until: monitor.cancellation)
    } catch Socket.Fault.closed {
      throw CofferError.agentLocked
    }
    let isBrief = operation == .status || operation == .lock
    // The agent is told, and its answer awaited, because only it knows what was done by then.
    let relayStop = Cancellation { [socket] in
      guard monitor.isCancelled() else { return false }
      socket.stopSending()
      return isBrief
    }
    var buffer: [UInt8] = []
    defer { buffer.wipe() }
    do {
      while let message = try socket.receive(
        limit: Int(UInt32.max), patience: isBrief ? .seconds(30) : nil, until: relayStop)
      {
        var reader = ByteReader(message[...])
        switch try reader.choice() as Answer {
        case .reply: return try Reply(decoding: reader.rest)
        case .failure: throw try CofferError(decoding: reader.rest)
        case .progress: monitor.progress(try reader.value(), try reader.value())
        case .notice: monitor.notice(try reader.value())
        case .data: try sink(reader.rest)
        case .wantData:
          let wanted = min(max(0, try reader.value() as Int), Operation.requestLimit)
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
    } catch Socket.Fault.stalled {
      throw CofferError(
        .failed,
        "The agent does not answer. End its process, or give the password with --password-file.")
    } catch Socket.Fault.closed {
    } catch is Malformed {
      throw CofferError(
        .failed, "The agent's answer makes no sense. Run 'coffer lock', then try again.")
    }
    throw isBrief ? CofferError.agentLocked : .agentEnded
  }

  /// Cancels the request, and gives the agent time to take back what it has written.
  private func abandon() {
    socket.stopSending()
    while (try? socket.receive(limit: 64 << 10, patience: .seconds(30))) != nil {}
  }
}

extension CofferError {
  /// The agent was killed, or the request came in the instant in which it ended after a lock.
  package static let agentEnded = CofferError(
    .failed,
    "The agent ended before it answered. A change is either saved whole or not at all: look, then try again."
  )
}

extension Socket {
  /// Nil if no agent listens there.
  convenience init?(toAgentAt path: FilePath) throws {
    try self.init(connectingTo: path)
    guard try peerUser == CurrentProcess.user else {
      throw CofferError(
        .failed,
        "Another user is listening at \(path). Set XDG_RUNTIME_DIR to a folder that is yours alone."
      )
    }
  }
}
