import CofferSystem
import Foundation
import Testing

/// A pseudo-terminal, with a person at it who types once there is a prompt.
private final class Console: Sendable {
  private let master: Int32
  private let slave: Int32
  let terminal: Terminal

  init() throws {
    var (master, slave) = (Int32(0), Int32(0))
    try #require(openpty(&master, &slave, nil, nil, nil) == 0)
    (self.master, self.slave) = (master, slave)
    terminal = try Terminal(at: FilePath("/proc/self/fd/\(slave)"))
  }

  deinit {
    close(master)
    close(slave)
  }

  var echoes: Bool {
    var settings = termios()
    tcgetattr(slave, &settings)
    return settings.c_lflag & tcflag_t(ECHO) != 0
  }

  func type(_ text: String) { write(master, text, text.utf8.count) }

  func answer(_ text: String) {
    Thread.detachNewThread {
      _ = self.shown()
      self.type(text)
    }
  }

  func shown() -> String {
    var bytes = [UInt8](repeating: 0, count: 256)
    let count = read(master, &bytes, bytes.count)
    return String(decoding: bytes.prefix(max(0, count)), as: UTF8.self)
  }

  func secret(room: Int = 8192, until stop: Cancellation = .never) throws -> String {
    var buffer = [UInt8](repeating: 0, count: room)
    let count = try buffer.withUnsafeMutableBytes {
      try terminal.askSecret("Password: ", into: $0, until: stop)
    }
    return String(decoding: buffer.prefix(count), as: UTF8.self)
  }
}

@Suite(.serialized) struct TerminalTests {
  @Test(arguments: ["", "hunter2", String(repeating: "x", count: 4094)])
  func hidesASecret(secret: String) throws {
    let console = try Console()
    console.answer(secret + "\n")
    #expect(try console.secret(room: secret.count + 1) == secret)
    #expect(console.shown() == "\r\n")
    #expect(console.echoes)
  }

  @Test func keepsWhatWasTypedAhead() throws {
    let console = try Console()
    console.type("one\ntwo\n")
    #expect(try console.secret() == "one")
    #expect(try console.terminal.ask("Next: ", until: .never) == Array("two".utf8))
  }

  @Test(arguments: [(8, 8, 7), (8, 100, 7), (8192, 4095, 4094), (8192, 5000, 4094)])
  func refusesALongLineWhole(room: Int, length: Int, limit: Int) throws {
    let console = try Console()
    console.answer(String(repeating: "x", count: length) + "\nnext\n")
    let error = #expect(throws: AnswerTooLong.self) { try console.secret(room: room) }
    #expect(
      error?.description == "That is more than the \(limit) bytes that can be typed here. "
        + "Give it through a file or a pipe.")
    #expect(console.echoes)
    #expect(try console.secret() == "next")
  }

  @Test func cancels() throws {
    let console = try Console()
    console.answer("\u{4}")
    #expect(throws: Cancelled.self) { try console.secret() }
    #expect(throws: Cancelled.self) { try console.secret(until: Cancellation { !console.echoes }) }
    #expect(console.echoes)
  }

  @Test(arguments: [true, false])
  func readsLinesUntilControlD(echo: Bool) throws {
    let console = try Console()
    console.answer("  one\n\n---\u{4}\u{4}")
    let text = try console.terminal.askLines("Note: ", echo: echo, limit: 100, until: .never)
    #expect(text == Array("  one\n\n---".utf8))
  }
}
