import CofferDevice
import CofferSystem

/// The helper's files on a system. Paths here are relative to that system's root.
struct Installation {
  static let program = "usr/local/libexec/coffer-fingerprint"
  static let secrets = "var/lib/coffer-fingerprint"
  private static let units = "etc/systemd/system"
  private static let socket = "coffer-fingerprint.socket"
  private static let service = "coffer-fingerprint.service"

  private let files = DiskFiles()
  private let root: FilePath
  private let isLive: Bool

  /// - Parameter root: Nil for the running system.
  init(root: FilePath?) throws {
    self.root = try files.resolve(root ?? "/")
    isLive = root == nil
    guard isLive else { return }
    try requireRoot()
    guard try files.exists("/run/systemd/system") else {
      throw Failure(
        "systemd is not running. Have your service manager run 'coffer-fingerprint serve' as root.")
    }
  }

  /// Installs or upgrades. It keeps the secret, so stores stay enrolled.
  func install() throws {
    guard let program = try Descriptor(reading: "/proc/self/exe").readAll(limit: 1 << 30) else {
      throw Failure("This program is too large to copy. Install a release build.")
    }
    let contents: [(path: String, bytes: [UInt8], mode: UInt32)] = [
      (Self.program, program, 0o755),
      ("\(Self.units)/\(Self.service)", Array(Units.service.utf8), 0o644),
      ("\(Self.units)/\(Self.socket)", Array(Units.socket.utf8), 0o644),
    ]
    for file in contents { try makeFolders(above: file.path) }
    for file in contents {
      try files.write(file.bytes, to: root.appending(file.path), replacing: true)
      try files.setMode(of: root.appending(file.path), to: file.mode)
    }
    try systemctl("daemon-reload")
    try systemctl("try-restart", Self.service)
    try systemctl("enable", "--now", Self.socket)
  }

  func uninstall() throws {
    let (socket, service) = (unit(Self.socket), unit(Self.service))
    if try files.exists(socket) { try systemctl("disable", "--now", Self.socket) }
    if try files.exists(service) { try systemctl("stop", Self.service) }
    let secrets = root.appending(Self.secrets)
    for path in [socket, service, root.appending(Self.program), secrets.appending(Gate.secretName)]
    {
      try files.remove(path)
    }
    try files.removeEmptyFolder(secrets)
    try systemctl("daemon-reload")
  }

  private func unit(_ name: String) -> FilePath { root.appending(Self.units).appending(name) }

  /// Whoever could write to one of these folders could choose what root runs.
  private func makeFolders(above path: String) throws {
    var folder = root
    for name in path.split(separator: "/").dropLast() {
      folder = folder.appending(name.utf8)
      if try files.makeFolder(folder) { try files.setMode(of: folder, to: 0o755) }
      guard try files.isWritableOnlyByUser(folder) else {
        throw Failure(
          "Others than root can write to \(folder). Give it to root with mode 755, then try again.")
      }
    }
  }

  private func systemctl(_ words: String...) throws {
    guard isLive else { return }
    let command = ["systemctl"] + words
    let status = try Subprocess(command.map { Array($0.utf8) }, input: .null).wait()
    guard status.succeeded else {
      throw Failure("'\(command.joined(separator: " "))' \(status). Mend that, then try again.")
    }
  }
}
