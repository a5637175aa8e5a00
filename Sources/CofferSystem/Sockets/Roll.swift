import Glibc

/// A list of living processes that takes no file, and that the kernel keeps true.
///
/// A process is on it by a lock on one byte of a folder, whose offset spells the list and the
/// process. The kernel drops that lock when the process ends or becomes another program, and only
/// after it has dropped the memory.
package struct Roll: Sendable {
  /// One process on the list.
  package struct Member: Hashable, Sendable {
    /// Its PID namespace in 15 bits, and its id there in 22.
    fileprivate let code: Int

    package var process: Int { code & (1 << 22 - 1) }

    /// Has it go on, if it was stopped.
    package func wake() { send(SIGCONT) }

    /// Ends it, whatever it is doing.
    package func end() { send(SIGKILL) }

    /// An id from another namespace would mean another process here.
    private func send(_ signal: Int32) {
      if code >> 22 == Self.current.code >> 22, process > 0 { kill(pid_t(process), signal) }
    }

    fileprivate static var current: Member {
      var namespace = stat()
      _ = stat("/proc/self/ns/pid", &namespace)
      return Member(code: Int(namespace.st_ino & (1 << 15 - 1)) << 22 | CurrentProcess.id)
    }
  }

  /// The numbers that a folder's lists can have.
  package static let numbers = 0..<1 << 25

  private static let memberBits = 37
  /// `F_OFD_GETLK` and `F_OFD_SETLK`. Other locks would go when any file of the folder is closed.
  private static let (getLock, setLock): (Int32, Int32) = (36, 37)

  private let folder: FilePath
  private let offsets: Range<Int>

  /// Several lists taken as one, or just one.
  package init(_ numbers: Range<Int>, in folder: FilePath) {
    self.folder = folder
    offsets = numbers.lowerBound << Self.memberBits..<numbers.upperBound << Self.memberBits
  }

  /// Puts this process on the list, for the rest of its life.
  package func join() throws {
    try makePrivateFolder(folder)
    let file = try open()
    let offset = offsets.lowerBound + Member.current.code
    _ = try ask(Self.setLock, for: F_RDLCK, on: offset..<offset + 1, of: file)
    _ = Unmanaged.passRetained(file)
  }

  /// All but this process.
  package func others() throws -> Set<Member> {
    let file: Descriptor
    do { file = try open() } catch let error as SystemError where error.isMissing { return [] }
    var (found, unsearched) = (Set<Member>(), [offsets])
    // The kernel names any one lock in a range.
    while let range = unsearched.popLast() {
      guard !range.isEmpty else { continue }
      let lock = try ask(Self.getLock, for: F_WRLCK, on: range, of: file)
      guard lock.l_type != Int16(F_UNLCK), lock.l_len == 1 else { continue }
      found.insert(Member(code: lock.l_start & (1 << Self.memberBits - 1)))
      unsearched += [range.lowerBound..<lock.l_start, lock.l_start + 1..<range.upperBound]
    }
    return found.isEmpty ? [] : found.subtracting([Member.current])
  }

  private func open() throws -> Descriptor {
    try Descriptor(opening: folder, flags: O_RDONLY | O_DIRECTORY, to: "open")
  }

  private func ask(_ command: Int32, for kind: Int32, on range: Range<Int>, of file: Descriptor)
    throws -> flock
  {
    var lock = flock()
    (lock.l_type, lock.l_start, lock.l_len) = (Int16(kind), range.lowerBound, range.count)
    try attempt("use the locks of \(folder)") { fcntl(file.raw, command, &lock) }
    return lock
  }
}
