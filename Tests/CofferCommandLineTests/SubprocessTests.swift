import CofferSystem
import Glibc
import Testing

struct SubprocessTests {
  @Test func passesBytesAndAnEnvironment() throws {
    let child = try Subprocess(
      bytes(["sh", "-c", #"cat; printf %s "$0$A$HOME"; echo oops >&2; exit 3"#]) + [[0xff]],
      environment: ["A": [0xfe]], input: .null, output: .pipe, errors: .pipe)
    #expect(try child.output?.readAll(limit: 100) == [0xff, 0xfe])
    #expect(try child.errors?.readAll(limit: 100) == Array("oops\n".utf8))
    #expect(try child.wait() == .exited(3))
  }

  @Test func resetsIgnoredSignals() throws {
    signal(SIGPIPE, SIG_IGN)
    let child = try Subprocess(bytes(["sh", "-c", "kill -PIPE $$"]))
    #expect(try child.wait() == .killed(signal: SIGPIPE))
  }

  @Test func stopsWaitingAndTerminates() throws {
    let child = try Subprocess(bytes(["sleep", "60"]))
    #expect(throws: Cancelled.self) { try child.wait(until: Cancellation { true }) }
    child.terminate()
    #expect(try child.wait().description == "was ended by signal 15")
  }

  @Test func oneThatIsDroppedLeavesNoZombie() throws {
    func start() throws -> String {
      let child = try Subprocess(
        bytes(["sh", "-c", "echo $$; exec >/dev/null; cat"]), input: .pipe, output: .pipe)
      return String(
        decoding: try child.output?.readAll(limit: 100)?.dropLast() ?? [], as: UTF8.self)
    }
    let id = try #require(pid_t(try start()))
    for _ in 0..<6000 where kill(id, 0) == 0 { pause(for: .milliseconds(10)) }
    #expect(kill(id, 0) == -1)
  }

  @Test(arguments: [[], ["/no/such/program"], ["true", "a\0b"]])
  func refuses(arguments: [String]) {
    #expect(throws: SystemError.self) { try Subprocess(bytes(arguments)) }
  }
}
