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

  package func watchFiles(in folders: [FilePath]) -> () -> FileActivity {
    let watch = try? Watch(folders, for: IN_ACCESS | IN_OPEN)
    return {
      let ofFiles = (watch?.takeEvents() ?? []).filter { $0 & IN_ISDIR == 0 }
      if ofFiles.isEmpty { return .nothing }
      return ofFiles.contains { $0 & IN_OPEN != 0 } ? .opened : .read
    }
  }

  /// Linux reports the end of a folder only once nobody has it open.
  package func removeAndWatch(_ folder: FilePath) throws -> () -> Bool {
    // A user has only so many watches, and other programs may have taken them all.
    let watch = try? Watch([folder], for: IN_DELETE_SELF)
    var isOpen = try removeEmptyFolder(folder) && watch != nil
    return {
      isOpen = isOpen && watch?.takeEvents().isEmpty == true
      return isOpen
    }
  }
}

private struct Watch {
  private let events: Descriptor

  init(_ folders: [FilePath], for mask: Int32) throws {
    let raw = try attempt("watch a folder") { inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK)) }
    events = Descriptor(raw, name: "a watch")
    for folder in folders {
      try attempt("watch \(folder)") { inotify_add_watch(raw, folder.cString, UInt32(mask)) }
    }
  }

  /// The mask of each.
  func takeEvents() -> [Int32] {
    var (bytes, masks) = ([UInt8](repeating: 0, count: 64 << 10), [Int32]())
    while case let count = read(events.raw, &bytes, bytes.count), count > 0 {
      var offset = 0
      while offset < count {
        let event = bytes.withUnsafeBytes {
          $0.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
        }
        masks.append(Int32(bitPattern: event.mask))
        offset += MemoryLayout<inotify_event>.size + Int(event.len)
      }
    }
    return masks
  }
}
