import CInode
import CofferSystem
import CofferTestSupport
import Glibc

/// All that the file system shows of a device's store and state. Looking changes nothing.
struct Survey {
  var entries: [Entry] = []

  init(of device: Device) throws {
    // A file has no extent until the kernel has written it back.
    _ = try device.disk.syncVolume(of: device.folder)
    for name in ["store", "state"] { try add([name], place: (0, 0), of: device) }
  }

  private mutating func add(_ path: [String], place: (Int, cookie: Int), of device: Device) throws {
    let location = device.path(path)
    let descriptor = coffer_open_unseen(location.terminated)
    try check(descriptor, "open \(location)")
    defer { close(descriptor) }
    var inode = coffer_inode()
    try check(coffer_inspect(descriptor, &inode), "look at \(location)")

    var entry = Entry(path: path, isFolder: inode.is_folder)
    let times = [inode.birth, inode.change, inode.access, inode.modification]
    for (attribute, time) in zip(Entry.Attribute.times, times) {
      entry[attribute] = device.calendar.date(of: time)
    }
    let numbers: [(Entry.Attribute, UInt64)] = [
      (.inode, inode.number), (.links, inode.links), (.size, inode.size), (.sectors, inode.sectors),
      (.mode, inode.mode), (.flags, inode.attributes), (.address, inode.address),
      (.extents, inode.extents), (.extentFlags, inode.extent_flags),
    ]
    for (attribute, number) in numbers { entry[attribute] = Double(number) }
    (entry[.position], entry[.cookie]) = (Double(place.0), Double(place.cookie))
    entries.append(entry)

    guard inode.is_folder else { return }
    for (position, (name, cookie)) in try list(descriptor, at: location).enumerated() {
      try add(path + [name], place: (position, cookie), of: device)
    }
  }

  /// Each name with its own cookie, which `readdir` gives with the entry before it.
  private func list(_ descriptor: Int32, at location: FilePath) throws -> [(String, Int)] {
    guard let stream = fdopendir(dup(descriptor)) else {
      throw SystemError(code: errno, action: "list \(location)")
    }
    defer { closedir(stream) }
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var (found, cookie) = ([(String, Int)](), 0)
    while let entry = readdir(stream) {
      let start = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
      let name = String(cString: start)
      if name != "." && name != ".." { found.append((name, cookie)) }
      cookie = entry.pointee.d_off
    }
    return found
  }

  /// Reads every spare, every block that is not `known`, and a few that are.
  mutating func readBlocks(of device: Device, known: Set<String>) throws {
    let sample = Set(known.sorted().prefix(16))
    for (index, entry) in entries.enumerated()
    where entry.isSpare
      || entry.isBlock && (!known.contains(entry.name) || sample.contains(entry.name))
    {
      entries[index].content = Content(try device.disk.readAll(device.path(entry.path)))
    }
  }
}

/// Throws if a call of the C library has failed.
func check(_ result: some BinaryInteger, _ action: @autoclosure () -> String) throws {
  let code = errno
  if result < 0 { throw SystemError(code: code, action: action()) }
}

extension FilePath {
  /// As C takes it.
  var terminated: [CChar] { bytes.map(CChar.init(truncatingIfNeeded:)) + [0] }
}
