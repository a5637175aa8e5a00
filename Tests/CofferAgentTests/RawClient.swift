import CofferKit
import CofferSystem
import Testing

@testable import CofferAgent

/// Sends an agent bytes as they are.
struct RawClient {
  private let socket: Socket

  init(at address: AgentAddress) throws {
    socket = try #require(try Socket(connectingTo: address.socket))
  }

  /// The agent's last word. It has no answer if the agent hangs up.
  func send(_ frame: [UInt8]) throws -> (answer: Answer?, rest: ArraySlice<UInt8>) {
    try socket.send(frame[...])
    while let message = try socket.receive(limit: 1 << 20),
      let answer = message.first.flatMap(Answer.init)
    {
      if answer == .wantData { try socket.send([1]) }
      if [.reply, .failure, .refused, .locked].contains(answer) {
        return (answer, message.dropFirst())
      }
    }
    return (nil, [])
  }

  func failure(of frame: [UInt8]) throws -> CofferError? {
    let (answer, rest) = try send(frame)
    return answer == .failure ? try Wire.decode(from: rest) : nil
  }
}
