import CofferBlocks
import CofferCrypto
import CofferMedia
import CofferModel
import CofferSystem

/// What came of examining one content of a file. It follows from that content, so it is no edit:
/// it makes no revision and no conflict, and does not bring a deleted item back.
package struct MediaNote: Equatable, Sendable {
  /// The stream that was examined.
  package let content: Identifier
  let encodedFindings: ArraySlice<UInt8>
  /// Its thumbnail and then its words: a stream of the record, sealed under the content's key.
  package let derived: Identifier?

  package var findings: Findings {
    (try? Findings(decoding: encodedFindings)) ?? Findings(nil, edition: 0)
  }

  /// Of two notes on one content, every device keeps the same.
  func beats(_ other: MediaNote) -> Bool { rank > other.rank }

  private var rank: (Int, Int, Identifier, Int, ByteString) {
    let findings = findings
    return (
      findings.edition, findings.textSize ?? -1, derived ?? .zero, findings.setbacks,
      ByteString(encodedFindings)
    )
  }
}

extension MediaNote: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      content: try reader.value(), encodedFindings: try reader.blob(),
      derived: try reader.value() as Identifier?)
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(content)
    writer.blob(encodedFindings)
    writer.value(derived)
  }
}

extension Record {
  /// What the item's content is now, if it is a file.
  package var content: FileReference? {
    self[Field.content].flatMap { try? FileReference(decoding: $0.data) }
  }

  package func note(on content: Identifier) -> MediaNote? {
    notes[notes.count(before: content, by: \.content)...].first.flatMap {
      $0.content == content ? $0 : nil
    }
  }

  /// Notes the findings and the derived stream that `file` has, if it has been examined.
  package mutating func annotate(_ file: StoredFile) {
    guard let findings = file.findings else { return }
    if let derived = file.derived, stream(derived.id) == nil { add(derived) }
    add(
      MediaNote(
        content: file.stream.id, encodedFindings: findings.encoded[...],
        derived: file.derived?.id))
  }

  /// Keeps the better of `note` and any other on the same content.
  mutating func add(_ note: MediaNote) {
    let other = self.note(on: note.content)
    guard other != note else { return }
    notes.append(note)
    if let other { forget(note.beats(other) ? other : note) }
    notes.sort { $0.content < $1.content }
  }

  package mutating func forget(_ note: MediaNote) {
    notes.removeAll { $0 == note }
    if !notes.contains(where: { $0.derived == note.derived }) {
      streams.removeAll { $0.id == note.derived }
    }
  }
}
