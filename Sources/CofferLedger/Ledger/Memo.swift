import CofferCrypto
import CofferModel
import CofferSystem

/// What one store remembers for itself. It is never synced, and enters no archive.
package final class Memo: Row {
  package enum Content: Sendable {
    /// Something in this device's own trash.
    case copy(KeptCopy)
    /// When this device first saw the deletion that has the memo's id. If that is in an envelope,
    /// `lock` is its key.
    case deletion(since: Instant, lock: Identifier?)
    /// The password of the wrap that has the memo's id has been given on this device.
    case knownWrap
    /// A ``StoreState``, encoded.
    case state(ArraySlice<UInt8>)
  }

  package let id: Identifier
  package let content: Content
  package let bytes: ArraySlice<UInt8>

  package init(_ id: Identifier, _ content: Content) {
    (self.id, self.content) = (id, content)
    bytes =
      ByteWriter.encode { writer in
        writer.value(id)
        switch content {
        case .copy(let copy):
          writer.byte(0)
          writer.value(copy)
        case .deletion(let since, let lock):
          writer.byte(1)
          writer.time(since)
          writer.value(lock)
        case .knownWrap: writer.byte(2)
        case .state(let bytes):
          writer.byte(3)
          writer.blob(bytes)
        }
      }[...]
  }

  var chapters: [Chapter] { [] }

  init(row bytes: ArraySlice<UInt8>, find: Chapter.Lookup) throws {
    var reader = ByteReader(bytes)
    (self.bytes, id) = (bytes, try reader.value())
    switch try reader.byte() {
    case 0: content = .copy(try reader.value())
    case 1: content = .deletion(since: try reader.time(), lock: try Identifier?(from: &reader))
    case 2: content = .knownWrap
    case 3: content = .state(try reader.blob())
    default: throw Malformed()
    }
    guard reader.isAtEnd else { throw Malformed() }
  }

  package var copy: KeptCopy? { if case .copy(let copy) = content { copy } else { nil } }
}

/// A record as this device had it before a merge would have taken some of it away.
package struct KeptCopy: Sendable, BinaryCoded {
  package let entry: Entry
  package let since: Instant
  package let cause: Removal
  /// The key of the locked folder that hid the record here, apart from those of its envelopes.
  package let lock: Identifier?
  /// Whether the other device had put it in a locked folder.
  package let wasProtected: Bool

  package init(
    _ entry: Entry, since: Instant, cause: Removal, lock: Identifier?, wasProtected: Bool
  ) {
    (self.entry, self.since, self.cause) = (entry, since, cause)
    (self.lock, self.wasProtected) = (lock, wasProtected)
  }

  package init(from reader: inout ByteReader) throws {
    self.init(
      try Entry(decoding: reader.blob()), since: try reader.time(), cause: try reader.choice(),
      lock: try Identifier?(from: &reader), wasProtected: try reader.flag())
  }

  package func write(to writer: inout ByteWriter) {
    writer.blob(entry.encoded)
    writer.time(since)
    writer.byte(cause.rawValue)
    writer.values(lock, wasProtected)
  }
}
