import CofferCrypto
import CofferSystem

/// One converted picture or film.
///
/// It is `Sendable` because one thread writes it, and it is shared only once it is whole.
final class Conversion: @unchecked Sendable {
  static let chunkSize = Spool.chunkSize
  static let sizeLimit = 16 << 30

  private let spool: Spool

  /// - Parameter memoryLimit: About how many bytes may stay in memory.
  init(memoryLimit: Int, spillingInto folder: FilePath) {
    spool = Spool(memoryLimit: memoryLimit, spillingInto: folder)
  }

  var size: Int { spool.size }
  var memorySize: Int { spool.memorySize }

  /// Appends bytes, or amends the first chunk, in which an MP4 has a length that is known last.
  func write(_ bytes: ArraySlice<UInt8>, at offset: Int) throws {
    guard offset == size else { return try spool.amend(bytes, at: offset) }
    guard size + bytes.count <= Self.sizeLimit else {
      throw CofferError(.invalid, "Its preview would be over 16 GiB. Extract it to play it.")
    }
    try spool.append(bytes)
  }

  func read(_ range: Range<Int>, to sink: (ArraySlice<UInt8>) throws -> Void) throws {
    try spool.read(range, to: sink)
  }
}
