import CofferSystem

/// What came of examining one content, as it is stored.
package struct Findings: Equatable, Sendable {
  /// It rises when the workers learn to read more. Files of a lower one are examined again.
  package static let presentEdition = 1

  /// Zero in format 1, and after a failure that may have been the machine's fault.
  package var edition: Int
  /// Nil if it is no picture or film.
  package var facts: MediaFacts?
  /// How many bytes at the end of the derived stream are the file's words. Nil until they are read.
  package var textSize: Int?
  /// How often in a row a worker has crashed or stalled on it.
  package var setbacks = 0

  package init(_ facts: MediaFacts?, edition: Int = presentEdition) {
    (self.facts, self.edition) = (facts, edition)
  }

  package var isOutdated: Bool { edition < Self.presentEdition }

  /// Whether it may have text that has not been read.
  package var awaitsReading: Bool {
    guard textSize == nil, !isOutdated else { return false }
    return facts.map { $0.format.kind == .picture && $0.canBeShown } ?? true
  }
}

extension Findings: BinaryCoded {
  /// Format 1 has nothing at all, or facts, whose first byte is never zero.
  package init(from reader: inout ByteReader) throws {
    if reader.rest.first == 0 {
      try reader.skip(1)
      (edition, facts) = (try reader.number(), try reader.value())
      textSize = try reader.flag() ? try reader.number() : nil
      setbacks = try reader.number()
      guard setbacks < 1 << 32 else { throw Malformed() }
    } else {
      (edition, facts) = (0, reader.isAtEnd ? nil : try MediaFacts(format1: &reader))
    }
  }

  /// Whether what is encoded has facts. It reads no further than that.
  package static func hasFacts(encoded bytes: ArraySlice<UInt8>) -> Bool {
    guard bytes.first == 0 else { return !bytes.isEmpty }
    var reader = ByteReader(bytes.dropFirst())
    return (try? reader.number()) != nil && (try? reader.flag()) != false
  }

  package func write(to writer: inout ByteWriter) {
    writer.byte(0)
    writer.number(edition)
    writer.value(facts)
    writer.flag(textSize != nil)
    if let textSize { writer.number(textSize) }
    writer.number(setbacks)
  }
}
