import CofferSystem

/// A private session bus with a gnome-keyring of its own, unlocked at first.
package final class DesktopKeyring {
  package static let login = "/org/freedesktop/secrets/collection/login"

  private let folder: TemporaryFolder
  private var bus: Daemon?
  private var keyring: Daemon?

  /// The value for `DBUS_SESSION_BUS_ADDRESS`.
  package var address: String { "unix:path=\(folder["bus"])" }

  package init() throws {
    folder = try TemporaryFolder()
    // It names no service folders, so the bus starts nothing by itself.
    let configuration = """
      <busconfig><type>session</type><listen>\(address)</listen><policy context="default">
      <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
      </policy></busconfig>
      """
    try DiskFiles().write(Array(configuration.utf8), to: folder["bus.conf"])
    bus = try Daemon(["dbus-daemon", "--nofork", "--config-file=\(folder["bus.conf"])"]) {
      (try? hasService()) != nil
    }
    try start()
  }

  deinit {
    keyring = nil
    bus = nil
  }

  /// Starts the keyring service, and unlocks the login keyring, which it makes if need be.
  package func start() throws {
    keyring = try Daemon(
      ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"],
      environment: environment, input: "login password", isReady: hasService)
  }

  /// Stops the keyring service. The bus stays.
  package func stop() { keyring = nil }

  package func stopBus() { bus = nil }

  package func lock() throws { try call("Service.Lock", "array:objpath:\(Self.login)") }

  /// Calls a method of the Secret Service, with arguments as `dbus-send` takes them.
  package func call(
    _ method: String, _ arguments: String..., on object: String = "/org/freedesktop/secrets"
  ) throws {
    try run(
      ["dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", object]
        + ["org.freedesktop.Secret.\(method)"] + arguments)
  }

  /// Runs a program on its bus.
  @discardableResult
  package func run(_ arguments: [String], input: String = "") throws -> String {
    try runProgram(arguments, environment: environment, input: input)
  }

  private var environment: [String: String] {
    [
      "HOME": "\(folder.path)", "XDG_RUNTIME_DIR": "\(folder.path)",
      "DBUS_SESSION_BUS_ADDRESS": address,
    ]
  }

  private func hasService() throws -> Bool {
    try run([
      "dbus-send", "--print-reply=literal", "--dest=org.freedesktop.DBus", "/",
      "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets",
    ]).hasSuffix("true\n")
  }
}
