import CofferSystem

extension FileLayer {
  /// A file's bytes, whatever its size.
  package func readAll(_ path: FilePath) throws -> [UInt8] {
    let file = try open(path)
    var bytes = [UInt8](repeating: 0, count: try file.status().size)
    let count = try file.read(into: &bytes, bytes.indices, at: 0)
    bytes.removeLast(bytes.count - count)
    return bytes
  }
}
