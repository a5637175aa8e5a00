import CofferSystem

/// What came of examining one content, as it is stored.
package struct Findings: Equatable, Sendable {
  /// It rises when the workers learn to read more. Files of a lower one are examined again.
  package static let presentEdition = 1

  /// Zero in format 1, and after a failure that may have been the machine's fault.
  package var edition: Int
  /// Nil if it is no picture or film.
  package var facts: MediaFacts?

  package init(_ facts: MediaFacts?, edition: Int = presentEdition) {
    (self.facts, self.edition) = (facts, edition)
  }

  package var isOutdated: Bool { edition < Self.presentEdition }
}

extension Findings: BinaryCoded {
  /// Format 1 has nothing at all, or facts, whose first byte is never zero.
  package init(from reader: inout ByteReader) throws {
    if reader.rest.first == 0 {
      try reader.skip(1)
      (edition, facts) = (try reader.number(), try reader.value())
    } else {
      (edition, facts) = (0, reader.isAtEnd ? nil : try MediaFacts(format1: &reader))
    }
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(0)
    writer.number(edition)
    writer.value(facts)
  }
}
