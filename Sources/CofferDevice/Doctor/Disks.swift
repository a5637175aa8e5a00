import CofferSystem

/// Which disk a path lies on, as far as the kernel tells.
package struct Disks {
  private let kernel: Kernel
  private var files: any FileLayer { kernel.files }

  package init(files: any FileLayer) { kernel = Kernel(proc: "/proc", sys: "/sys", files: files) }

  /// Whether two paths that exist would be lost together: they are on one file system, or on
  /// partitions or volumes of one disk.
  package func areOne(_ first: FilePath, _ second: FilePath) throws -> Bool {
    let (first, second) = (try files.resolve(first), try files.resolve(second))
    guard let one = mount(of: first), let other = mount(of: second) else {
      return try volume(of: first) == volume(of: second)
    }
    return areOne(one, other)
  }

  /// Whether a path, as it is written, leads to another disk than `known` does. This does not touch
  /// it, so a share that has stopped answering holds nothing up.
  package func isMounted(_ path: FilePath, apartFrom known: FilePath) throws -> Bool {
    guard let one = mount(of: path), let other = mount(of: try files.resolve(known)) else {
      return false
    }
    return one.point != "/" && !areOne(one, other)
  }

  /// Where the file system that holds `path` is mounted.
  package func mountPoint(of path: FilePath) throws -> FilePath {
    var top = try files.resolve(path)
    if let mount = mount(of: top) { return FilePath(mount.point) }
    while top != "/", try volume(of: top.parent) == volume(of: top) { top = top.parent }
    return top
  }

  /// The folder at or above `path` on which `/etc/fstab` has a disk that is not mounted now.
  ///
  /// - Parameter path: Absolute, and without links.
  package func emptyMountPoint(above path: FilePath) -> FilePath? {
    let parts = path.bytes.split(separator: .slash)
    return Kernel(proc: "/etc", sys: "/sys", files: files).table("fstab")?
      .filter { $0.count > 2 && !$0[0].hasPrefix("#") && $0[1].hasPrefix("/") }
      .map { FilePath($0[1]) }
      .first { point in
        let wanted = point.bytes.split(separator: .slash)
        guard parts.starts(with: wanted), let mount = mount(of: point) else { return false }
        return mount.point.split(separator: "/").count < wanted.count
      }
  }

  private func mount(of path: FilePath) -> Kernel.Mount? {
    kernel.mount(of: String(decoding: path.bytes, as: UTF8.self))
  }

  private func volume(of path: FilePath) throws -> UInt64? {
    try files.status(of: path, followingLinks: true)?.identity.volume
  }

  private func areOne(_ one: Kernel.Mount, _ other: Kernel.Mount) -> Bool {
    one.number == other.number
      || !Set(kernel.devices(under: one).flatMap { disks(under: $0) })
        .isDisjoint(with: kernel.devices(under: other).flatMap { disks(under: $0) })
  }

  /// The whole disks at the bottom of a block device's stack.
  private func disks(under device: String, depth: Int = 0) -> [String] {
    guard depth < 16, let folder = try? files.resolve(kernel.blockDevices.appending(device)) else {
      return [device]
    }
    let isPartition = kernel.text(folder.appending("partition")) != nil
    let lower =
      isPartition ? [folder.parent.nameText] : kernel.entries(folder.appending("slaves")) ?? []
    return lower.isEmpty ? [device] : lower.flatMap { disks(under: $0, depth: depth + 1) }
  }
}
