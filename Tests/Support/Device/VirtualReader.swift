import CofferSystem

/// A real fprintd with a virtual reader, and `coffer-fingerprint` before it. It needs root.
package final class VirtualReader {
  /// What goes before a command to run it as the user `nobody`.
  package static let asNobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]

  package let bus: SystemBus
  private var fprintd: Daemon?
  private var helper: Daemon?

  package var socket: FilePath { bus.folder["helper"] }
  package var secrets: FilePath { bus.folder["secrets"] }
  package var prints: FilePath { bus.folder["prints"] }

  package static var program: String {
    get throws { "\(try CurrentProcess.sibling("coffer-fingerprint"))" }
  }

  package init(hasReader: Bool = true) throws {
    bus = try SystemBus()
    var environment = ["STATE_DIRECTORY": "\(prints)"]
    // Without the list of drivers, fprintd would take the machine's own reader as well.
    environment["FP_DRIVERS_WHITELIST"] = "virtual_device"
    environment["FP_DRIVERS_ALLOWLIST"] = "virtual_device"
    if hasReader { environment["FP_VIRTUAL_DEVICE"] = "\(bus.folder["reader"])" }
    fprintd = try bus.service(
      "net.reactivated.Fprint", ["/usr/libexec/fprintd", "-t"], environment: environment)
    try startHelper()
  }

  /// Starts the helper afresh, with no capabilities, as its unit does.
  ///
  /// - Parameter launcher: A program that makes the socket and passes it on.
  package func startHelper(launcher: [String] = [], prints: FilePath? = nil) throws {
    helper = nil
    let command =
      ["setpriv", "--bounding-set=-all", "--no-new-privs", try Self.program, "serve"]
      + ["--secrets=\(secrets)", "--prints=\(prints ?? self.prints)"]
      + ["--socket=\(launcher.isEmpty ? socket : bus.folder["unused"])"]
    helper = try Daemon(launcher + command, environment: bus.environment) {
      try Socket(connectingTo: socket) != nil
    }
  }

  /// Puts a listener that is not root's in the helper's place.
  package func replaceHelperWithNobody() throws -> FilePath {
    let folder = bus.folder["open"]
    try DiskFiles().makeFolder(folder)
    try DiskFiles().setMode(of: folder, to: 0o777)
    let path = folder.appending("socket")
    let command = ["systemd-socket-activate", "--accept", "--listen=\(path)", "true"]
    helper = try Daemon(Self.asNobody + command) { try Socket(connectingTo: path) != nil }
    return path
  }

  package func stopFprintd() { fprintd = nil }

  /// - Parameter skin: What tells this finger from others, in ``touch(_:)``.
  package func enroll(_ skin: String, as finger: String = "right-thumb", user: String = "root")
    throws
  {
    try work("enroll", user, finger, skin)
  }

  package func touch(_ skin: String) throws { try work("send", "SCAN \(skin)") }
  package func smudge() throws { try work("send", "RETRY 1") }
  package func fail() throws { try work("send", "ERROR 0") }

  private func work(_ words: String...) throws {
    try bus.run(script("virtual_reader.py") + ["\(bus.folder["reader"])"] + words)
  }
}
