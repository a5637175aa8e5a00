import Glibc

extension Descriptor {
  private static let largestFileOnFAT = (4 << 30) - 1

  /// Throws if this is a file that can never take `size` more bytes, whatever room its disk has.
  package func expect(size: Int) throws {
    let status = try status()
    guard status.kind == .file else { return }
    let position = try attempt("look at \(name)") { lseek(raw, 0, SEEK_CUR) }
    let end = position + size
    let isTooLargeForFAT = end > Self.largestFileOnFAT
    if try !canSeek(to: end, from: position) || (isTooLargeForFAT && isFusefat(status.identity)) {
      let mebibytes = (end + (1 << 20) - 1) >> 20
      let limit = isTooLargeForFAT ? "FAT32 holds no file of 4 GiB or more. " : ""
      throw SystemError(code: EFBIG, action: "write \(name)").explained(
        "it would be \(mebibytes) MiB, which is too large a file for that disk",
        advice: limit + "Use another disk, such as one formatted as exFAT or ext4.")
    }
  }

  /// Linux refuses an offset beyond the largest file that the file system can have.
  private func canSeek(to end: Int, from position: Int) throws -> Bool {
    guard lseek(raw, end, SEEK_SET) >= 0 else { return errno != EINVAL }
    try attempt("write \(name)") { lseek(raw, position, SEEK_SET) }
    return true
  }
}

/// FUSE tells the kernel no limit, so FAT's driver for it is known only by its name in the table of
/// mounts, which proc(5) describes.
private func isFusefat(_ file: FileStatus.Identity) -> Bool {
  // FUSE's devices have the major number 0, and makedev(3) keeps the minor one in two parts.
  guard file.device & 0xfff00 == 0,
    let table = try? Descriptor(reading: "/proc/self/mountinfo").readAll(limit: 16 << 20)
  else { return false }
  let minor = (file.device & 0xff) | ((file.device >> 12) & 0xffff_ff00)
  return String(decoding: table, as: UTF8.self).split(separator: "\n").contains { line in
    let fields = line.split(separator: " ")
    let type = fields.drop { $0 != "-" }.dropFirst().first
    return type == "fuse.fusefat" && fields.dropFirst(2).first == "0:\(minor)"
  }
}
