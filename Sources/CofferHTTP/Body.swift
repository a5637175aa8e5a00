import CofferSystem
import Dispatch
import Synchronization

/// A request's body as something to read. libmicrohttpd pushes it on the connection's thread, and
/// is held up while the reader, on another, is a few parts behind.
package final class Body: Sendable {
  package struct TooLarge: Error, CustomStringConvertible {
    let limit: Int
    package var description: String { "That is over \(limit >> 20) MiB. Choose a smaller file." }
  }

  private enum Part {
    case bytes(ArraySlice<UInt8>)
    case end, cut
  }

  private let waiting = Mutex<[Part]>([])
  private let current = Mutex(Part.bytes([]))
  /// What is read before ``current``.
  private let replaced = Mutex<ArraySlice<UInt8>>([])
  private let isUnwanted = Atomic(false)
  private let filled = DispatchSemaphore(value: 0)
  private let room = DispatchSemaphore(value: 0)

  init() { for _ in 0..<4 { room.signal() } }

  /// Fills `range`, and returns how much was read: less only at the end. It throws if the client
  /// left before the end.
  package func read(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    var done = 0
    while done < range.count, let part = try next(atMost: range.count - done) {
      buffer.overwrite(at: range.lowerBound + done, with: part)
      done += part.count
    }
    return done
  }

  package func readAll(limit: Int) throws -> [UInt8] {
    var all: [UInt8] = []
    while let part = try next(atMost: .max) {
      guard all.count + part.count <= limit else { throw TooLarge(limit: limit) }
      all += part
    }
    return all
  }

  /// Has readers find what `transform` makes of the next `count` bytes, in place of those. It gets
  /// fewer if the body ends first.
  package func replaceNext(_ count: Int, by transform: ([UInt8]) throws -> [UInt8]) throws {
    var taken: [UInt8] = []
    taken.reserveCapacity(count)
    while taken.count < count, let part = try next(atMost: count - taken.count) { taken += part }
    let made = try transform(taken)
    replaced.withLock { $0 = made[...] }
  }

  func push(_ bytes: [UInt8]) {
    guard !isUnwanted.load(ordering: .acquiring) else { return }
    room.wait()
    add(.bytes(bytes[...]))
  }

  func end(isWhole: Bool) { add(isWhole ? .end : .cut) }

  /// Has whatever else arrives thrown away.
  func stopReading() {
    isUnwanted.store(true, ordering: .releasing)
    room.signal()
  }

  private func add(_ part: Part) {
    waiting.withLock { $0.append(part) }
    filled.signal()
  }

  private func next(atMost count: Int) throws -> ArraySlice<UInt8>? {
    let first = replaced.withLock { replaced in
      defer { replaced = replaced.count > count ? replaced.dropFirst(count) : [] }
      return replaced.prefix(count)
    }
    guard first.isEmpty else { return first }
    return try current.withLock { current in
      if case .bytes(let bytes) = current, bytes.isEmpty {
        filled.wait()
        current = waiting.withLock { $0.removeFirst() }
        room.signal()
      }
      switch current {
      case .end: return nil
      case .cut: throw Cancelled()
      case .bytes(let bytes):
        current = .bytes(bytes.dropFirst(count))
        return bytes.prefix(count)
      }
    }
  }
}
