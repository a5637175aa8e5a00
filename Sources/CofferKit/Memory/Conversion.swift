import CofferCrypto
import CofferSystem

/// One converted picture.
///
/// It is `Sendable` because one thread writes it, and it is shared only once it is whole.
final class Conversion: @unchecked Sendable {
  static let chunkSize = Spool.chunkSize
  /// Far more than a JPEG of 8192 pixels a side takes.
  private static let sizeLimit = 512 << 20

  private let spool: Spool

  /// - Parameter memoryLimit: About how many bytes may stay in memory.
  init(memoryLimit: Int, spillingInto folder: FilePath) {
    spool = Spool(memoryLimit: memoryLimit, spillingInto: folder)
  }

  var size: Int { spool.size }
  var memorySize: Int { spool.memorySize }

  /// Throws `Malformed` unless the bytes come in order, and stay within the limit.
  func write(_ bytes: ArraySlice<UInt8>, at offset: Int) throws {
    guard offset == size, size + bytes.count <= Self.sizeLimit else { throw Malformed() }
    try spool.append(bytes)
  }

  func read(_ range: Range<Int>, to sink: (ArraySlice<UInt8>) throws -> Void) throws {
    try spool.read(range, to: sink)
  }
}
