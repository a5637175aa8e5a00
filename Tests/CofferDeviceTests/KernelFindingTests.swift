import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct KernelFindingTests {
  let files = SimulatedFiles()
  var kernel: Kernel { Kernel(proc: "/proc", sys: "/sys", files: files) }

  /// A machine with a little of everything.
  init() throws {
    try disk("sda")
    for number in 1...3 { try partition("sda\(number)", of: "sda") }
    try mapping("dm-0", name: "crypt", uuid: "CRYPT-LUKS2-1-crypt", on: "sda2")
    try mapping("dm-1", name: "vg-root", uuid: "LVM-1", on: "dm-0")
    try mapping("dm-2", name: "vg-span", uuid: "LVM-2", on: "dm-0", "sda3")
    try mapping("dm-3", name: "checked", uuid: "CRYPT-INTEGRITY-checked", on: "sda3")
    try mapping("dm-4", name: "by-hand", uuid: "", on: "sda3")
    try mapping("dm-5", name: "cycle", uuid: "LVM-5", on: "dm-5")
    try mapping("dm-6", name: "pooled", uuid: "CRYPT-PLAIN-pooled", on: "sda3")
    try disk("md0", on: ["dm-0"])
    try partition("md0p1", of: "md0")
    try disk("zram0", ["backing_dev": "none"])
    try disk("zram1", ["backing_dev": "/dev/sda3"])
    try disk("loop0", ["loop/backing_file": "/image"])
    try files.putLink(at: "/sys/dev/block/253:1", to: "/sys/devices/dm-1")
    try files.putLink(at: "/sys/dev/block/8:1", to: "/sys/devices/sda/sda1")
    for device in ["1/devices/dm-0", "2/devices/dm-6", "2/devices/sda3"] {
      try put("/sys/fs/btrfs/\(device)", "")
    }
    try put(
      "/proc/self/mountinfo",
      """
      20 28 0:6 / /dev rw - devtmpfs devtmpfs rw
      21 28 0:7 / /run rw - tmpfs tmpfs rw
      28 1 253:1 / / rw shared:1 - ext4 /dev/mapper/vg-root rw
      29 28 8:1 / /open\\040disk rw shared:2 master:3 - ext4 /dev/root rw
      30 28 0:30 / /home rw - btrfs /dev/mapper/crypt rw
      31 28 0:31 / /pool rw - btrfs /dev/mapper/pooled rw
      32 28 253:1 / /net rw - ext4 /dev/mapper/vg-root rw
      33 32 0:32 / /net rw - nfs4 server:/ rw
      34 broken
      """)
  }

  @Test(arguments: [
    ("/dev/sda3", Finding.Level.problem), ("/dev/dm-0", .ok), ("/dev/dm-1", .ok),
    ("/dev/mapper/vg-root", .ok), ("/dev/dm-2", .problem), ("/dev/dm-3", .problem),
    ("/dev/dm-4", .unknown), ("/dev/dm-5", .unknown), ("/dev/md0p1", .ok), ("/dev/zram0", .ok),
    ("/dev/zram1", .problem), ("/dev/loop0", .ok), ("/dev/sdz", .unknown), ("/swapfile", .ok),
    ("/open\\040disk/swap", .problem), ("/home/swap", .ok), ("/pool/swap", .problem),
    ("/poolside", .ok), ("/net/swap", .unknown),
  ])
  func followsSwapDownItsStack(area: String, level: Finding.Level) throws {
    try put("/proc/swaps", "Filename\t\tType\t\tSize\n\(area)      partition\t1024\t0\t-2")
    #expect(kernel.swapFindings().map(\.level) == [level])
  }

  @Test func noSwapIsFine() throws {
    try put("/proc/swaps", "Filename\t\tType\t\tSize")
    #expect(kernel.swapFindings().map(\.level) == [.ok])
  }

  @Test func findsTheDiskThroughLinksAndMissingFolders() throws {
    for folder in ["/open disk", "/home", "/run", "/net"] { try files.putFolder(FilePath(folder)) }
    try files.putLink(at: "/home/link", to: "/open disk")
    let folders: [FilePath] = ["/home/not/yet", "/home/link/store", "/run", "/net"]
    #expect(
      folders.map { kernel.diskFinding(under: $0).level } == [.ok, .warning, .warning, .unknown])
  }

  @Test(arguments: [
    ("8388608", Finding.Level.ok), ("unlimited", .ok), ("65536", .warning), ("?", .unknown),
  ])
  func readsTheLockLimit(limit: String, level: Finding.Level) throws {
    try put(
      "/proc/self/limits", "Limit  Soft Limit\nMax locked memory    \(limit)   unlimited  bytes")
    #expect(kernel.memoryFinding().level == level)
  }

  @Test(arguments: [("0", Finding.Level.warning), ("1", .ok), ("3", .ok), ("9", .unknown)])
  func readsThePtraceScope(scope: String, level: Finding.Level) throws {
    try put("/proc/sys/kernel/yama/ptrace_scope", scope)
    #expect(kernel.tracingFinding().level == level)
  }

  @Test func whatCannotBeReadIsUnknown() {
    let findings = examineDevice(
      DeviceSettings(stateFolder: "/state"), disksUnder: ["/"], files: SimulatedFiles())
    #expect(findings.suffix(4).map(\.level) == [.unknown, .unknown, .unknown, .unknown])
    #expect(findings.allSatisfy { $0.level != .ok && $0.advice != nil })
  }

  @Test func readsThisMachine() {
    let kernel = Kernel(proc: "/proc", sys: "/sys", files: DiskFiles())
    #expect(kernel.memoryFinding().level != .unknown)
    #expect(kernel.storage(of: "/dev/shm") == .memory)
  }

  private func put(_ path: String, _ text: String) throws {
    try files.put(Array("\(text)\n".utf8), at: FilePath(path))
  }

  private func disk(_ name: String, _ facts: [String: String] = [:], on lower: [String] = []) throws
  {
    try files.putFolder(FilePath("/sys/devices/\(name)/slaves"))
    try files.putLink(
      at: FilePath("/sys/class/block/\(name)"), to: FilePath("/sys/devices/\(name)"))
    for (file, text) in facts { try put("/sys/devices/\(name)/\(file)", text) }
    for device in lower { try put("/sys/devices/\(name)/slaves/\(device)", "") }
  }

  private func mapping(_ device: String, name: String, uuid: String, on lower: String...) throws {
    try disk(device, ["dm/name": name, "dm/uuid": uuid], on: lower)
  }

  private func partition(_ name: String, of disk: String) throws {
    try put("/sys/devices/\(disk)/\(name)/partition", "1")
    try files.putLink(
      at: FilePath("/sys/class/block/\(name)"), to: FilePath("/sys/devices/\(disk)/\(name)"))
  }
}
