import CofferMedia
import CofferModel
import CofferSystem

/// What the timeline needs of a picture or a film, drawn out of its record.
package final class Shot: Sendable {
  /// It knows nothing of the files that share its tile.
  package let media: Media
  package let isFavorite: Bool
  /// When it was made the cover, for each album whose cover it has been made.
  package let covers: [String: Instant]

  package var facts: MediaFacts { media.facts }

  package init?(_ record: Record) {
    guard !record.notes.isEmpty, let content = record.content,
      let facts = record.note(on: content.stream)?.findings.facts
    else { return nil }
    var media = Media(facts: facts, fileDate: content.date)
    var (datings, covers) = ([facts.dating], [String: Instant]())
    var isFavorite = false
    func dating(_ value: Value, from source: Dating.Source) -> Dating? {
      CaptureTime(typed: Array(value.data)).map { Dating($0, from: source) }
    }
    for value in record.values where value.form == .open {
      if value.field == Field.favorite {
        isFavorite = true
      } else if value.field == Field.taken {
        datings.append(dating(value, from: .correction))
      } else if value.field == Field.sidecarTaken {
        datings.append(dating(value, from: .sidecar))
      } else if value.field == Field.position {
        media.position = Position(parsing: value.data.text) ?? media.position
      } else if value.field == Field.turn {
        media.turn = [90, 180, 270].first { "\($0)" == value.data.text } ?? 0
      } else if let album = Field.album.member(value.field) {
        media.albums.append(album.text)
      } else if let album = Field.cover.member(value.field) {
        covers[album.text] = record.history.heads(of: value.field).ranked.map(\.time).max()
      }
    }
    media.dating = Dating.best(of: datings)
    media.albums.sort()
    (self.media, self.isFavorite, self.covers) = (media, isFavorite, covers)
  }
}
