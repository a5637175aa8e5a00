import CofferCrypto
import CofferSystem

/// A picture or a film without its position, on its way out. What does not fit in memory is sealed.
///
/// It is `Sendable` because one thread writes it, and it is shared only once it is whole.
final class CleanCopy: @unchecked Sendable {
  private static let memoryLimit = 32 << 20
  private static let amendmentLimit = (count: 4096, bytes: 16 << 20)

  /// What is added to its name if it is not of its original's format, such as `.jpg`.
  let ending: String?
  private let spool: Spool
  private let sizeLimit: Int
  /// A container has lengths that are filled in last. What is sealed is never written again, so
  /// they are laid over it, in order.
  private var amendments: [(offset: Int, bytes: [UInt8])] = []
  private var amendedSize = 0

  /// - Parameter sizeLimit: A worker that writes more has gone wrong.
  init(ending: String?, sizeLimit: Int, spillingInto folder: FilePath) {
    (self.ending, self.sizeLimit) = (ending, sizeLimit)
    spool = Spool(memoryLimit: Self.memoryLimit, spillingInto: folder)
  }

  var size: Int { spool.size }

  /// Throws `Malformed` if that would leave a gap.
  func write(at offset: Int, _ bytes: ArraySlice<UInt8>) throws {
    guard (0...size).contains(offset), offset + bytes.count <= sizeLimit else { throw Malformed() }
    let over = bytes.prefix(size - offset)
    if !over.isEmpty {
      amendments.append((offset, Array(over)))
      amendedSize += over.count
    }
    guard amendments.count <= Self.amendmentLimit.count, amendedSize <= Self.amendmentLimit.bytes
    else { throw Malformed() }
    try spool.append(bytes.dropFirst(over.count))
  }

  func read(_ range: Range<Int>, to sink: (ArraySlice<UInt8>) throws -> Void) throws {
    var start = max(0, range.lowerBound)
    try spool.read(range) { stored in
      var part = stored
      for (offset, bytes) in amendments {
        let shared = (offset..<offset + bytes.count).clamped(to: start..<start + part.count)
        guard !shared.isEmpty else { continue }
        let place = part.startIndex + shared.lowerBound - start
        part.replaceSubrange(
          place..<place + shared.count,
          with: bytes[(shared.lowerBound - offset)...].prefix(shared.count))
      }
      start += part.count
      try sink(part)
    }
  }
}
