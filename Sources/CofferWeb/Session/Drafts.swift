import CofferSystem
import Synchronization

/// What was typed in a form that a lock has closed. The server can read neither part.
struct Draft: Sendable {
  /// It also tells one draft from another.
  let wrappedKey: [UInt8]
  let sealedText: String
}

extension Draft: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(wrappedKey: Array(try reader.blob()), sealedText: try reader.text())
  }

  func write(to writer: inout ByteWriter) {
    writer.blob(wrappedKey)
    writer.text(sealedText)
  }
}

/// The drafts that wait for their vault or folder to be opened. Each process hands them to the
/// next, and none writes them to a disk.
final class Drafts: Sendable {
  private let held: Mutex<[Draft]>

  init(_ inherited: [Draft]) { held = Mutex(inherited) }

  /// The oldest first.
  var all: [Draft] { held.withLock { $0 } }

  func keep(_ draft: Draft) {
    held.withLock { held in held = held.filter { $0.wrappedKey != draft.wrappedKey } + [draft] }
  }

  /// Returns whether it was still there.
  func drop(_ wrappedKey: [UInt8]) -> Bool {
    held.withLock { held in
      defer { held.removeAll { $0.wrappedKey == wrappedKey } }
      return held.contains { $0.wrappedKey == wrappedKey }
    }
  }
}
