import Glibc

extension CurrentProcess {
  /// Runs `body` while Ctrl-C and Ctrl-\ are left to a child that has the terminal. Some editors use them.
  package static func ignoringInterrupts<Result>(_ body: () throws -> Result) rethrows -> Result {
    var ignoring = sigaction()
    ignoring.__sigaction_handler.sa_handler = SIG_IGN
    let before = [SIGINT, SIGQUIT].map { signal in
      var action = sigaction()
      sigaction(signal, &ignoring, &action)
      return (signal, action)
    }
    defer { for case (let signal, var action) in before { sigaction(signal, &action, nil) } }
    return try body()
  }
}
