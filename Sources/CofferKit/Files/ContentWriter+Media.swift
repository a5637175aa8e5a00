import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

extension ContentWriter {
  /// Takes a stream, and tells whether its first bytes or its name are those of a picture or a film.
  func take(named name: Name?, date: Instant, for side: Side, from source: Source) throws -> (
    StoredFile, isMedia: Bool
  ) {
    var isMedia: Bool?
    let file = try take(date: date, for: side) { buffer, range in
      let count = try source(&buffer, range)
      isMedia = isMedia ?? (MediaFormat(startingWith: buffer[range].prefix(count)) != nil)
      return count
    }
    return (file, isMedia == true || MediaFormat.isLikely(named: name?.bytes ?? []))
  }
}
