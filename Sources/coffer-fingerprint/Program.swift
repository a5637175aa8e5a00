import CofferCommandLine
import CofferDevice
import CofferSystem

/// A failure that needs no more than its message.
struct Failure: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) { self.description = description }
}

func log(_ message: String) {
  try? Descriptor.standardError.write("coffer-fingerprint: \(message)\n")
}

var program: Program {
  Program(
    "coffer-fingerprint", "lets Coffer unlock with a fingerprint", version: "0.1.0",
    details: """
      It runs as root, and gives a user a key only when fprintd has just verified that user's \
      finger. It never sees a vault or a password.
      """,
    groups: [CommandGroup("Commands", [install, uninstall, serve])],
    examples: ["sudo /usr/local/lib/coffer/coffer-fingerprint install"])
}

private var install: Command {
  let root = rootOption
  return Command(
    "install", "copy this program to a safe place and start it on demand", options: [root]
  ) { call in
    try Installation(root: call[root].map(FilePath.init(bytes:))).install()
    try call.output.line("Installed. Run 'coffer fingerprint' as yourself to set up a store.")
  }
}

private var uninstall: Command {
  let root = rootOption
  return Command("uninstall", "remove the program, its units and its secret", options: [root]) {
    call in
    try Installation(root: call[root].map(FilePath.init(bytes:))).uninstall()
    try call.output.line("Removed. Vaults still open with their passwords.")
  }
}

private var rootOption: OptionOf<[UInt8]?> {
  Option.value("root", "DIR", "work under this folder, and leave the running systemd alone")
}

private var serve: Command {
  let socket = Option.value("socket", "PATH", "where to listen, unless systemd passes a socket")
  let secrets = Option.value("secrets", "DIR", "the folder for the root-only secret")
  let prints = Option.value("prints", "DIR", "fprintd's state folder")
  return Command("serve", "answer requests; systemd runs this", options: [socket, secrets, prints])
  { call in
    try requireRoot()
    let path = call[socket].map(FilePath.init(bytes:)) ?? DeviceSettings.defaultFingerprintSocket
    let gate = try Gate(
      secrets: call[secrets].map(FilePath.init(bytes:)) ?? FilePath("/" + Installation.secrets),
      prints: call[prints].map(FilePath.init(bytes:)) ?? "/var/lib/fprint")
    try Server(gate).serve(Listener(inheritedAs: path) ?? Listener(at: path, mode: 0o666))
  }
}

func requireRoot() throws {
  guard CurrentProcess.user == 0 else { throw Failure("This needs root. Run it again with sudo.") }
}
