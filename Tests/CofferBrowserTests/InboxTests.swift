import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferBrowser

struct InboxTests {
  @Test(arguments: 0..<8) func messagesSurviveAnyCutsAndARestartAtEach(seed: Int) throws {
    var random = SeededGenerator(seed: seed)
    let messages = (0..<20).map { _ in random.bytes(random.number(below: 40)) }
    var stream = messages.flatMap(Inbox.framed)[...]
    var (inbox, arrived) = (Inbox(), [Inbox.Arrival]())
    while !stream.isEmpty {
      let part = stream.prefix(random.number(below: 30))
      stream = stream.dropFirst(part.count)
      inbox.add(Array(part))
      while let arrival = inbox.next() {
        arrived.append(arrival)
        inbox = try Inbox(decoding: inbox.encoded[...])
      }
    }
    #expect(arrived == messages.map(Inbox.Arrival.message))
  }

  @Test func aMessageOverTheLimitIsRefusedAtOnceAndSkipped() {
    let largest = [UInt8](repeating: 1, count: Inbox.limit)
    let tooLarge = Inbox.framed(largest + [1])
    var inbox = Inbox()
    inbox.add(Inbox.framed(largest) + tooLarge[..<4])
    #expect(inbox.next() == .message(largest) && inbox.next() == .tooLarge && inbox.next() == nil)
    inbox.add(tooLarge[4...] + Inbox.framed([7]))
    #expect(inbox.next() == .message([7]))
  }
}
