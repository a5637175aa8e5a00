import CofferSystem

/// A private system bus with a polkitd of its own. It needs root.
package final class SystemBus {
  /// Whether to run the tests that need root. In CI they always run, and so fail without it.
  package static let isTestable = CurrentProcess.user == 0 || CurrentProcess.variable("CI") != nil

  /// Every user may enter it.
  package let folder: TemporaryFolder
  private var daemons: [Daemon] = []

  /// The value for `DBUS_SYSTEM_BUS_ADDRESS`.
  package var address: String { "unix:path=\(folder["bus"])" }

  package init() throws {
    guard CurrentProcess.user == 0 else { throw ProgramFailed(description: "This test needs root") }
    folder = try TemporaryFolder()
    try DiskFiles().setMode(of: folder.path, to: 0o755)
    // It names no service folders, so the bus starts nothing by itself.
    let configuration = """
      <busconfig><type>system</type><listen>\(address)</listen><policy context="default">
      <allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
      </policy></busconfig>
      """
    try DiskFiles().write(Array(configuration.utf8), to: folder["bus.conf"])
    try start()
  }

  package func start() throws {
    daemons = [
      try Daemon(["dbus-daemon", "--nofork", "--config-file=\(folder["bus.conf"])"]) {
        (try? names()) != nil
      }
    ]
    daemons.append(try service("org.freedesktop.PolicyKit1", ["/usr/lib/polkit-1/polkitd", "-n"]))
  }

  package func stop() { daemons = [] }

  /// Runs a program on this bus.
  @discardableResult
  package func run(_ arguments: [String]) throws -> String {
    try runProgram(arguments, environment: environment)
  }

  /// Sends a signal to every connection by name, as any user may. Its arguments are `busctl`'s.
  package func sendToAll(_ signal: String...) throws {
    for name in try names() where name.hasPrefix(":") {
      try run(["busctl", "emit", "--destination=\(name)"] + signal)
    }
  }

  var environment: [String: String] { ["DBUS_SYSTEM_BUS_ADDRESS": address] }

  /// Starts a program, and waits until it owns `name`.
  func service(_ name: String, _ arguments: [String], environment more: [String: String] = [:])
    throws -> Daemon
  {
    try Daemon(arguments, environment: environment.merging(more) { $1 }) {
      try names().contains(name)
    }
  }

  private func names() throws -> [String] {
    let driver = "org.freedesktop.DBus"
    return try run(["busctl", "call", driver, "/", driver, "ListNames"]).split(separator: "\"")
      .map(String.init)
  }
}

/// The command that runs one of the scripts in `Tests/Programs`, with the system's own modules.
func script(_ name: String) -> [String] {
  ["/usr/bin/python3", "\(FilePath(#filePath).parent.parent.parent)/Programs/\(name)"]
}

/// Waits for something that another process or thread will bring about.
package func waitUntil(_ what: String, _ isSo: () throws -> Bool) throws {
  for _ in 0..<3000 {
    if try isSo() { return }
    pause(for: .milliseconds(10))
  }
  throw ProgramFailed(description: "Gave up waiting until \(what)")
}
