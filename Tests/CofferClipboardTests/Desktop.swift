import CofferSystem
import CofferTestSupport
import Testing

/// Real display servers without a screen, and the usual programs to copy and paste on them.
final class Desktop {
  enum Kind: CaseIterable {
    case x11, wayland
    /// A compositor without data control, and an X server beside it, as on GNOME.
    case fallback
  }

  let folder: TemporaryFolder
  var run: Script
  private let kind: Kind?
  private var servers: [Subprocess] = []

  init(_ kind: Kind?) throws {
    try CurrentProcess.harden()
    self.kind = kind
    folder = try TemporaryFolder()
    run = Script(in: folder.path)
    if kind == .wayland {
      try startCompositor("env WLR_BACKENDS=headless WLR_RENDERER=pixman sway -c config")
    }
    if kind == .fallback {
      try startCompositor(
        "weston --backend=headless-backend.so --shell=kiosk-shell.so --socket=wayland-1 --no-config"
      )
    }
    if kind == .x11 || kind == .fallback {
      servers.append(try run.start("exec Xvfb -displayfd 1 -nolisten tcp -noreset"))
      run.environment["DISPLAY"] = try Array(":".utf8) + servers[servers.count - 1].firstLine()
    }
  }

  deinit {
    try? clipboard.clear()
    stopServers()
  }

  static var program: FilePath {
    (try? CurrentProcess.sibling("coffer-clipboard")) ?? "/coffer-clipboard"
  }

  var clipboard: Clipboard {
    Clipboard(program: Self.program, folder: folder["sockets"], environment: run.environment)
  }

  /// How many programs are waiting to be told to clear.
  var holders: Int { get throws { try DiskFiles().list(folder["sockets"]).count } }

  var types: [String] {
    get throws {
      try run(kind == .wayland ? "wl-paste -l" : "xclip -o -selection clipboard -t TARGETS")
        .split(separator: "\n").map(String.init)
    }
  }

  func pasteCommand(_ type: String = "UTF8_STRING") -> String {
    (kind == .wayland ? "wl-paste -n" : "xclip -o -selection clipboard") + " -t '\(type)'"
  }

  /// Nil if the clipboard is empty.
  func paste(_ type: String = "UTF8_STRING") -> [UInt8]? { try? run.bytes(pasteCommand(type)) }

  /// Copies with another program, which stays until the server stops.
  func copyElsewhere(_ text: String) throws {
    let copy = kind == .wayland ? "wl-copy" : "xclip -selection clipboard"
    try run("printf \(text) | \(copy) >/dev/null 2>&1")
  }

  func stopServers() {
    for server in servers {
      server.terminate()
      _ = try? server.wait()
    }
  }

  private func startCompositor(_ command: String) throws {
    // sway refuses to run as root.
    let isRoot = CurrentProcess.user == 0
    let user = isRoot ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : ""
    try run("mkdir -m 700 run; echo 'xwayland disable' > run/config")
    if isRoot { try run("chmod 711 .; chown -R 65534 run") }
    servers.append(try run.start("cd run; export XDG_RUNTIME_DIR=$PWD; exec \(user) \(command)"))
    try eventually { try DiskFiles().exists(folder["run/wayland-1"]) }
    run.environment["XDG_RUNTIME_DIR"] = folder["run"].bytes
    run.environment["WAYLAND_DISPLAY"] = Array("wayland-1".utf8)
  }
}

extension Subprocess {
  func firstLine() throws -> [UInt8] {
    var (line, byte) = ([UInt8](), [UInt8(0)])
    while try output?.read(into: &byte, 0..<1) == 1, byte != [10] { line += byte }
    try #require(!line.isEmpty, "the program printed nothing; is it installed?")
    return line
  }
}

/// Waits for something that another process does, and fails if it never happens.
func eventually(_ place: SourceLocation = #_sourceLocation, _ holds: () throws -> Bool) throws {
  for _ in 0..<3000 {
    if try holds() { return }
    pause(for: .milliseconds(10))
  }
  try #require(try holds(), sourceLocation: place)
}
