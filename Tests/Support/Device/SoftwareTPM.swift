import CofferSystem

/// A new swtpm with no resource manager. It locks out after three wrong guesses, for 1000 seconds.
package final class SoftwareTPM {
  package static let lockoutPassword = "a long lockout password"

  private let folder: TemporaryFolder
  private var daemon: Daemon?

  /// The value for `COFFER_TCTI`.
  package var tcti: String { "swtpm:path=\(folder["socket"])" }

  package init(hasLockoutPassword: Bool = true) throws {
    folder = try TemporaryFolder()
    try start()
    if hasLockoutPassword {
      try run("tpm2_changeauth", "-c", "lockout", "file:-", input: Self.lockoutPassword)
    }
  }

  deinit { stop() }

  /// Starts it again, as the same TPM.
  package func start() throws {
    let sockets = [folder["socket"], folder["socket.ctrl"]]
    try sockets.forEach(DiskFiles().remove)
    daemon = try Daemon([
      "swtpm", "socket", "--tpm2", "--tpmstate", "dir=\(folder.path)",
      "--server", "type=unixio,path=\(sockets[0])", "--ctrl", "type=unixio,path=\(sockets[1])",
      "--flags", "not-need-init,startup-clear", "--log", "file=\(folder["log"]),level=20",
    ]) { (try? run("tpm2_getrandom", "--hex", "1")) != nil }
  }

  package func stop() { daemon = nil }

  /// Runs one of tpm2-tools on it.
  @discardableResult
  package func run(_ arguments: String..., input: String = "") throws -> String {
    try runProgram(arguments, environment: ["TPM2TOOLS_TCTI": tcti], input: input)
  }

  /// Every byte that it has received or sent, from the hex dumps in its log.
  package func traffic() throws -> [UInt8] {
    try DiskFiles().readAll(folder["log"]).split(separator: UInt8(ascii: "\n")).flatMap { line in
      [UInt8](hex: line.filter { $0 != UInt8(ascii: " ") }) ?? []
    }
  }
}
