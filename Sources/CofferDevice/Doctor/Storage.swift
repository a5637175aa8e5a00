import CofferSystem

/// Where written bytes end up. The cases run from best to worst, and a whole is as its worst part.
enum Storage: Comparable {
  case memory, encrypted, unknown, plain
}

/// Follows a file or a device down its stack: file system, loop, LVM, RAID, dm-crypt, partition.
extension Kernel {
  /// Deeper than any real stack, so reaching it means a cycle.
  private static let depthLimit = 16

  /// - Parameter path: An absolute path without links, of a file, a folder or a block device.
  func storage(of path: String, depth: Int = 0) -> Storage {
    if let device = device(at: path) { return storage(ofDevice: device, depth: depth) }
    // A device that sysfs does not list must not pass for a file in the memory of /dev.
    guard let mount = mount(of: path), mount.point != "/dev" else { return .unknown }
    switch mount.type {
    case "tmpfs", "ramfs": return .memory
    case "ecryptfs", "fuse.gocryptfs", "fuse.cryfs", "fuse.encfs": return .encrypted
    default: return storage(ofDevices: devices(under: mount), depth: depth)
    }
  }

  private func storage(ofDevices names: [String], depth: Int) -> Storage {
    names.map { storage(ofDevice: $0, depth: depth + 1) }.max() ?? .unknown
  }

  private func storage(ofDevice name: String, depth: Int) -> Storage {
    guard depth < Self.depthLimit, let folder = try? files.resolve(blockDevices.appending(name))
    else { return .unknown }
    // cryptsetup also makes VERITY and INTEGRITY mappings, which hide nothing.
    let uuid = text(folder.appending("dm/uuid")) ?? ""
    let ciphers = ["LUKS", "PLAIN", "LOOPAES", "TCRYPT", "BITLK", "FVAULT2"]
    if ciphers.contains(where: { uuid.hasPrefix("CRYPT-" + $0) }) { return .encrypted }

    if name.hasPrefix("zram") {
      let backing = text(folder.appending("backing_dev")) ?? "none"
      return backing == "none" ? .memory : storage(of: backing, depth: depth + 1)
    }
    if let file = text(folder.appending("loop/backing_file")) {
      return storage(of: file, depth: depth + 1)
    }
    if text(folder.appending("partition")) != nil {
      return storage(ofDevices: [folder.parent.nameText], depth: depth)
    }
    guard let lower = entries(folder.appending("slaves")) else { return .unknown }
    if lower.isEmpty { return .plain }
    // A mapping made by hand has no UUID, and may well be dm-crypt.
    let below = storage(ofDevices: lower, depth: depth)
    return below == .plain && name.hasPrefix("dm-") && uuid.isEmpty ? .unknown : below
  }

  var blockDevices: FilePath { sys.appending("class/block") }

  /// The kernel's name for the block device at `path`, if that is one.
  private func device(at path: String) -> String? {
    guard path.hasPrefix("/dev/"), let devices = entries(blockDevices) else { return nil }
    let name = FilePath(path).nameText
    guard path.hasPrefix("/dev/mapper/") else { return devices.first { path == "/dev/" + $0 } }
    return devices.first { text(blockDevices.appending("\($0)/dm/name")) == name }
  }

  struct Mount {
    let number, point, type, source: String
  }

  /// The innermost mount above `path`, and of several on one folder the last.
  func mount(of path: String) -> Mount? {
    let mounts = table("self/mountinfo")?.compactMap { fields -> Mount? in
      guard let dash = fields.dropFirst(6).firstIndex(of: "-"), dash + 2 < fields.count else {
        return nil
      }
      return Mount(
        number: fields[2], point: fields[4], type: fields[dash + 1], source: fields[dash + 2])
    }
    let parts = path.split(separator: "/")
    return mounts?.reversed().filter { parts.starts(with: $0.point.split(separator: "/")) }
      .max { $0.point.count < $1.point.count }
  }

  func devices(under mount: Mount) -> [String] {
    let numbered = try? files.resolve(sys.appending("dev/block/\(mount.number)"))
    guard let first = numbered?.nameText ?? device(at: mount.source) else { return [] }
    guard mount.type == "btrfs" else { return [first] }
    // A btrfs volume may span several devices, of which the mount names one.
    let volumes = sys.appending("fs/btrfs")
    return entries(volumes)?.compactMap { entries(volumes.appending("\($0)/devices")) }
      .first { $0.contains(first) } ?? []
  }
}

extension FilePath {
  var nameText: String { String(decoding: name, as: UTF8.self) }
}
