import Glibc

extension Descriptor {
  /// Takes what the reader has not read yet back out of a pipe. Anything else is left as it is.
  ///
  /// - Parameter written: How much this process has written. If more is waiting, some is another's.
  package func takeBack(written: Int) {
    var (info, waiting) = (stat(), Int32(0))
    guard fstat(raw, &info) == 0, info.st_mode & S_IFMT == S_IFIFO,
      ioctl(raw, UInt(FIONREAD), &waiting) == 0, waiting > 0, waiting <= written,
      let otherEnd = try? Descriptor(
        opening: FilePath("/proc/self/fd/\(raw)"), flags: O_RDONLY | O_NONBLOCK, to: "read")
    else { return }
    // In one read, so that the reader sees an early end and never a gap.
    var bytes = [UInt8](repeating: 0, count: Int(waiting))
    withExtendedLifetime(otherEnd) { _ = Glibc.read(otherEnd.raw, &bytes, Int(waiting)) }
  }
}
