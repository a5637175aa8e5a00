import CofferCrypto
import CofferSystem

/// A digest of what fprintd keeps for one user, or nil if that is no print at all.
///
/// Each print is a file, `DRIVER/DEVICE/FINGER`, that fprintd writes when it is enrolled. Contents
/// are not enough: where the reader keeps the print, the file may hold only a label, and come out
/// the same for another finger. So the files' times count too, and the folders' times keep a finger
/// that came and went from going unnoticed.
func digestOfPrints(in folder: FilePath) throws -> [UInt8]? {
  let files = DiskFiles()
  var writer = ByteWriter()
  var hasPrint = false

  func add(_ path: FilePath, depth: Int) throws {
    guard let status = try files.status(of: path, followingLinks: true) else {
      return writer.byte(0)
    }
    if status.kind == .folder, depth < 3 {
      writer.byte(1)
      let names = try files.list(path).sorted { $0.lexicographicallyPrecedes($1) }
      writer.list(names) { $0.blob($1) }
      for name in names { try add(path.appending(name), depth: depth + 1) }
    } else if status.kind == .file, status.size <= 64 << 20,
      let content = try files.read(path, limit: status.size)
    {
      writer.byte(2)
      writer.raw(sha256(content))
      hasPrint = hasPrint || depth == 3
    } else {
      throw Failure("\(path) is not a print. Move it out of fprintd's folder.")
    }
    writer.time(status.modified)
  }

  try add(folder, depth: 0)
  return hasPrint ? sha256(writer.bytes) : nil
}
