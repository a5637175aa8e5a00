import Synchronization

/// Buffers for sealed bytes that are used again, since clearing a new one takes a third as long as
/// sealing into it. Any thread may use it.
final class SpareBuffers: Sendable {
  private let buffers = Mutex<[[UInt8]]>([])

  /// It may hold anything that was given before, so all of it is to be overwritten.
  func take(_ count: Int) -> [UInt8] {
    if let spare = buffers.withLock({ $0.popLast() }), spare.count == count { return spare }
    return [UInt8](repeating: 0, count: count)
  }

  func give(_ buffer: [UInt8]) { buffers.withLock { $0.append(buffer) } }
}
