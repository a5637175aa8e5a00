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
}
