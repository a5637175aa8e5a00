import CofferWorker
import Glibc

/// A file, or a part of one, in memory that stays where it is. Whatever lends it to a library keeps it.
final class FileBytes {
  let bytes: UnsafeRawBufferPointer

  /// Fetches the start of a job's file, or all of it if it is no longer than `limit`.
  init(of job: Job, upTo limit: Int) throws {
    let count = min(job.request.size, limit)
    guard let start = malloc(max(count, 1)) else { throw Refusal() }
    bytes = UnsafeRawBufferPointer(start: start, count: count)
    if count > 0 { try job.read(into: UnsafeMutableRawBufferPointer(mutating: bytes), at: 0) }
  }

  /// Takes over what a C function has got from `malloc`. The function sets the size.
  init?(_ make: (inout Int) -> UnsafeMutableRawPointer?) {
    var count = 0
    guard let start = make(&count) else { return nil }
    bytes = UnsafeRawBufferPointer(start: start, count: count)
  }

  deinit { free(UnsafeMutableRawPointer(mutating: bytes.baseAddress)) }

  var array: [UInt8] { withExtendedLifetime(self) { Array(bytes) } }
}

extension Collection<UInt8> {
  /// The number that up to eight bytes make. It is negative if they are eight and it is too large.
  var bigEndian: Int { reduce(0) { $0 << 8 | Int($1) } }
}
