import CofferAgent
import CofferCommandLine
import CofferKit
import CofferSystem
import Synchronization

/// Talking to the person: messages on standard error, and questions at the terminal.
enum Console {
  /// Requested by Ctrl-C, SIGTERM and SIGHUP.
  static let stop = CurrentProcess.stopOnSignals()

  /// The warnings since anything else was said.
  private static let warnings = Mutex<Set<String>>([])

  static var style: Style { Style(for: .standardError) }

  static var canAsk: Bool { Terminal.current != nil }

  /// The work does not depend on anybody listening, so a failure to write is let pass.
  static func say(_ message: String) {
    warnings.withLock { $0 = [] }
    try? Descriptor.standardError.write(message.utf8.printable(keeping: [10]) + "\n")
  }

  /// A vault repeats some warnings at each call, and a command may make several.
  static func warn(_ message: String) {
    if warnings.withLock({ $0.insert(message).inserted }) {
      label(style.yellow("warning:"), message)
    }
  }

  static func warn(_ message: Message) { warn(message.forCommand) }

  static func report(_ error: any Error) {
    if !(error is ExitCode) { label(style.red("coffer:"), CofferError(error).forCommand) }
  }

  /// Asks before something that cannot be undone, and throws unless the answer is yes.
  static func confirm(_ question: String, _ call: Call) throws {
    guard !call[.yes] else { return }
    guard let terminal = Terminal.current else {
      throw UsageError("\(question) There is no terminal to ask at; add --yes to go ahead.")
    }
    let answer = try terminal.ask("\(question) [y/N] ", until: stop).folded
    guard answer.elementsEqual("y".utf8) || answer.elementsEqual("yes".utf8) else {
      throw CofferError(.cancelled, "Nothing was changed.")
    }
  }

  private static func label(_ label: String, _ message: String) {
    try? Descriptor.standardError.write("\(label) \(message.utf8.printable(keeping: [10]))\n")
  }
}

extension Monitor {
  /// Shows notices and stops on Ctrl-C. With a label, it shows progress too.
  ///
  /// - Returns: The monitor, and the bar that is to be finished before anything else is printed.
  static func console(_ label: String? = nil) -> (monitor: Monitor, bar: ProgressBar?) {
    let bar = label.map { ProgressBar($0) }
    let stop = Console.stop
    let monitor = Monitor(
      progress: { done, total in bar?.update(done: done, total: total) },
      tell: { message in
        bar?.clear()
        switch message.reason {
        case .finishingWork, .touchSecurityKey: Console.say(message.forCommand)
        default: Console.warn(message)
        }
      },
      isCancelled: { (try? stop.check()) == nil })
    return (monitor, bar)
  }
}

extension Monitored {
  /// Runs long work under a progress bar.
  func showing<Result>(_ label: String?, _ work: (Self) throws -> Result) rethrows -> Result {
    var watched = self
    let (monitor, bar) = Monitor.console(label)
    watched.monitor = monitor
    defer { bar?.finish() }
    return try work(watched)
  }
}

extension Human {
  static func unlocked(for seconds: Int) -> String {
    seconds == 0
      ? "That opens the vault, which locked again at once."
      : "Unlocked until it is unused for \(span(seconds)), or 'coffer lock'."
  }
}
