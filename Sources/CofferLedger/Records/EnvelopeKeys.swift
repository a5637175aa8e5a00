import CofferCrypto
import CofferSystem

/// The keys of one record's envelope: the day's, then the folder's, as far as it has them.
struct EnvelopeKeys {
  let keys: [Key<Role.Sealing>]
  let vault: Identifier
  let record: Identifier

  func seal(body inner: Record) -> ArraySlice<UInt8> { seal(inner.row, as: "envelope-v1")[...] }

  private func seal(_ bytes: [UInt8], as label: String) -> [UInt8] {
    keys.reduce(bytes) { $1.seal($0, in: Context(label, vault.encoded, record.encoded)) }
  }

  private func open(_ bytes: ArraySlice<UInt8>, as label: String) throws -> ArraySlice<UInt8> {
    try keys.reversed().reduce(Array(bytes)) {
      try $1.open($0, in: Context(label, vault.encoded, record.encoded))
    }[...]
  }

  private func openBody(of envelope: Envelope, find: Chapter.Lookup) throws -> Record {
    try Record(row: open(envelope.body, as: "envelope-v1"), find: find)
  }

  func open(_ envelope: Envelope) throws -> Record {
    var rest = envelope.chapters[...]
    return try openBody(of: envelope) { id in
      guard let sealed = rest.popFirst(),
        let chapter = try Chapter(row: open(sealed.content, as: "envelope-chapter-v1")),
        chapter.id == id
      else { throw Malformed() }
      return chapter
    }
  }

  /// - Parameter earlier: Envelopes under the same keys, whose chapters need not be sealed again.
  func seal(_ chapters: [Chapter], after earlier: [Envelope]) -> [Chapter] {
    var known: [Identifier: Chapter] = [:]
    for envelope in earlier where !chapters.isEmpty {
      var rest = envelope.chapters[...]
      _ = try? openBody(of: envelope) { id in
        known[id] = rest.popFirst()
        return nil
      }
    }
    return chapters.map {
      known[$0.id] ?? Chapter(seal(Array($0.bytes), as: "envelope-chapter-v1"), of: record)
    }
  }
}
