import Glibc

extension DiskFiles {
  package func isAnyOpen(_ folders: [FilePath]) -> Bool {
    let wanted = Set(folders.compactMap { try? resolve($0).bytes })
    var target = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let processes = ((try? list("/proc")) ?? []).filter { Int($0.text) != nil }
    return processes.contains { process in
      let open = FilePath("/proc").appending(process).appending("fd")
      return ((try? list(open)) ?? []).contains { number in
        let count = target.withUnsafeMutableBytes {
          guard let start = $0.baseAddress else { return 0 }
          return readlink(
            open.appending(number).cString, start.assumingMemoryBound(to: CChar.self), $0.count)
        }
        return count > 0 && wanted.contains(Array(target.prefix(count)))
      }
    }
  }

  /// Linux reports the end of a folder only once nobody has it open.
  package func removeAndWatch(_ folder: FilePath) throws -> () -> Bool {
    // A user has only so many watches, and other programs may have taken them all.
    let events = try? watchForEnd(of: folder)
    guard try removeEmptyFolder(folder), let events else { return { false } }
    return {
      var wanted = pollfd(fd: events.raw, events: Int16(POLLIN), revents: 0)
      return poll(&wanted, 1, 0) != 1
    }
  }

  private func watchForEnd(of folder: FilePath) throws -> Descriptor {
    let action = "watch \(folder)"
    let events = Descriptor(try attempt(action) { inotify_init1(Int32(IN_CLOEXEC)) }, name: folder)
    try attempt(action) { inotify_add_watch(events.raw, folder.cString, UInt32(IN_DELETE_SELF)) }
    return events
  }
}
