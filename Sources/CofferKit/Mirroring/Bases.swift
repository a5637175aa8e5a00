import CofferCrypto
import CofferLedger
import CofferSystem

/// What this device knows of one UUID that has been in a mirror.
struct Base: Equatable {
  let record: Identifier
  let isGroup: Bool
  /// Nil once it has left the mirror, which it never enters again under that UUID.
  var stamp: Stamp?
  /// That of its last state.
  let time: Instant?
  /// Whether it has had other states or places, which a stale copy of the file could bring back.
  let hasPast: Bool
}

/// For each mirror, by UUID. They stand in for stamps that a program has stripped, and they remember
/// what has left.
struct MirrorBases: StoreState {
  static let label = "mirror-bases"

  var byMirror: [Identifier: [Identifier: Base]] = [:]
}

extension MirrorBases {
  init(from reader: inout ByteReader) throws {
    let all: [(Identifier, [(Identifier, Base)])] = try reader.list { reader in
      (try reader.value(), try reader.list { (try $0.value(), try $0.value()) })
    }
    for (mirror, bases) in all { byMirror[mirror] = Dictionary(bases) { first, _ in first } }
  }

  func write(to writer: inout ByteWriter) {
    writer.list(byMirror.sorted { $0.key < $1.key }) { writer, mirror in
      writer.value(mirror.key)
      writer.list(mirror.value.sorted { $0.key < $1.key }) { $0.values($1.key, $1.value) }
    }
  }
}

extension Base: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      record: try reader.value(), isGroup: try reader.flag(), stamp: try Stamp?(from: &reader),
      time: try Instant?(from: &reader), hasPast: try reader.flag())
  }

  func write(to writer: inout ByteWriter) { writer.values(record, isGroup, stamp, time, hasPast) }
}
