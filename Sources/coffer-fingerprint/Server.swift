import CofferDevice
import CofferSystem
import Dispatch
import Synchronization

/// Takes connections from any user, and answers each on a thread of its own.
final class Server: Sendable {
  /// Counted for each user, so that none can use up another's share.
  private static let connectionLimit = 8

  private let gate: Gate
  private let connections = Mutex<[UInt32: Int]>([:])

  init(_ gate: Gate) { self.gate = gate }

  func serve(_ listener: Listener) throws {
    while let client = try listener.accept() {
      guard let user = try? client.peerUser else { continue }
      guard admit(user) else {
        try? FingerprintReply.refused(.busy).send(on: client)
        continue
      }
      DispatchQueue(label: "coffer.client").async {
        try? self.answer(client, user: user)?.send(on: client)
        self.connections.withLock { $0[user] = $0[user].flatMap { $0 > 1 ? $0 - 1 : nil } }
      }
    }
  }

  private func admit(_ user: UInt32) -> Bool {
    connections.withLock { counts in
      guard counts[user, default: 0] < Self.connectionLimit else { return false }
      counts[user, default: 0] += 1
      return true
    }
  }

  /// Nil if nobody is left to read an answer.
  private func answer(_ client: Socket, user: UInt32) -> FingerprintReply? {
    do {
      guard
        let message = try client.receive(limit: FingerprintRequest.sizeLimit, patience: .seconds(5))
      else { return nil }
      // A client has no more to say, so whatever comes next means that it has hung up.
      let hangUp = Cancellation { client.isReadable }
      return try gate.answer(FingerprintRequest(decoding: message[...]), from: user, until: hangUp)
      {
        try FingerprintReply.prompt($0).send(on: client)
      }
    } catch let reason as FingerprintError {
      return .refused(reason)
    } catch is Cancelled {
      return nil
    } catch  where error is Malformed || error is Socket.Fault {
      return .refused(.notUnderstood)
    } catch {
      log("\(error)")
      return .refused(.helperFailed)
    }
  }
}
