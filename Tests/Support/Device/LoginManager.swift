import CofferSystem

/// A real systemd-logind on a private bus, with a stand-in for systemd behind it. It needs root.
package final class LoginManager {
  private static let service = "org.freedesktop.login1"

  package let bus: SystemBus
  private var systemd: Daemon?
  private var logind: Daemon?
  private var leaders: [Daemon] = []

  package init() throws {
    bus = try SystemBus()
    try DiskFiles().makeFolder(bus.folder["run"])
    try start()
  }

  /// Starts logind where it sees none of the machine's devices, state or power controls.
  package func start() throws {
    systemd = nil
    systemd = try bus.service(
      "org.freedesktop.systemd1", script("service_manager.py") + ["\(bus.folder["slept"])"])
    let steps = """
      mount --bind "$0" /run && mount -t tmpfs none /dev && mount -t tmpfs none /sys &&
      mkdir -p /sys/power /sys/fs/cgroup /run/systemd && mount -t tmpfs none /sys/fs/cgroup &&
      echo mem > /sys/power/state && exec /lib/systemd/systemd-logind
      """
    logind = try bus.service(
      Self.service, ["unshare", "--mount", "--ipc", "sh", "-c", steps, "\(bus.folder["run"])"])
  }

  package func stop() { logind = nil }

  /// Opens a session, and returns its object's path.
  package func logIn(user: UInt32) throws -> String {
    let file = bus.folder["leader-\(leaders.count)"]
    var leader: [UInt8] = []
    leaders.append(
      try Daemon(["sh", "-c", #"printf $$ > "$0"; exec sleep infinity"#, "\(file)"]) {
        leader = (try? DiskFiles().read(file, limit: 16)) ?? []
        return !leader.isEmpty
      })
    let reply = try call(
      "CreateSession", "uusssssussbssa(sv)", "\(user)", leader.printable, "test", "wayland", "user",
      "", "", "0", "", "", "false", "", "", "0")
    return String(reply.split(separator: "\"")[3])
  }

  package func lock(_ session: String) throws { try call(on: session, "Lock") }

  package func setLockedHint(_ session: String, _ isLocked: Bool) throws {
    try call(on: session, "SetLockedHint", "b", "\(isLocked)")
  }

  /// Asks for a suspend, which ends as soon as it has begun.
  package func suspend() throws { try call("Suspend", "b", "false") }

  /// How often the machine would have slept.
  package var sleeps: Int {
    ((try? DiskFiles().read(bus.folder["slept"], limit: 4096)) ?? []).count { $0 == 10 }
  }

  /// How many holds Coffer has on sleep.
  package var inhibitors: Int {
    get throws { try call("ListInhibitors").split(separator: "\"").count { $0 == "Coffer" } }
  }

  @discardableResult
  private func call(on session: String? = nil, _ words: String...) throws -> String {
    let object =
      session.map { [$0, "\(Self.service).Session"] }
      ?? ["/org/freedesktop/login1", "\(Self.service).Manager"]
    return try bus.run(["busctl", "call", Self.service] + object + words)
  }
}
