import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferDevice

struct DisksTests {
  let files = SimulatedFiles()
  var disks: Disks { Disks(files: files) }

  /// The system is on dm-crypt on sda2. `/data` is sda3, and `/media/usb` is sdb1.
  init() throws {
    let devices = [
      ("8:2", "sda/sda2"), ("8:3", "sda/sda3"), ("8:17", "sdb/sdb1"), ("254:0", "dm-0"),
    ]
    for folder in [
      "/sys/class/block", "/sys/dev/block", "/home/store", "/data/b", "/media/usb/b", "/mnt/away",
    ] {
      try files.putFolder(FilePath(folder))
    }
    for (number, place) in devices {
      let folder = FilePath("/sys/devices/\(place)")
      try files.put([], at: folder.appending(place == "dm-0" ? "slaves/sda2" : "partition"))
      try files.putLink(at: FilePath("/sys/class/block").appending(folder.name), to: folder)
      try files.putLink(at: FilePath("/sys/dev/block/\(number)"), to: folder)
    }
    let mounts = [("254:0", "/"), ("8:3", "/data"), ("8:17", "/media/usb")].map {
      "1 1 \($0) / \($1) rw - ext4 none rw\n"
    }
    try files.put(Array(mounts.joined().utf8), at: "/proc/self/mountinfo")
    try files.put(
      Array("# x /home ext4\nUUID=1 /media/usb ext4 nofail\nUUID=2 /mnt/away ext4 nofail\n".utf8),
      at: "/etc/fstab")
  }

  @Test func partitionsOfOneDiskAreLostTogether() throws {
    #expect(try disks.areOne("/home/store", "/data/b"))
    #expect(try !disks.areOne("/home/store", "/media/usb/b"))
    try files.putLink(at: "/home/link", to: "/media/usb/b")
    #expect(try !disks.areOne("/home/store", "/home/link"))
    #expect(try disks.mountPoint(of: "/home/link") == "/media/usb")
  }

  @Test func aDiskThatShouldBeMountedIsMissed() {
    #expect(disks.emptyMountPoint(above: "/mnt/away/backups") == "/mnt/away")
    #expect(disks.emptyMountPoint(above: "/media/usb/b") == nil)
    #expect(disks.emptyMountPoint(above: "/home/store") == nil)
  }
}
