import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// The days, albums, cameras and places of the pictures and films on one ``SearchPage``.
struct TraitPage: Sendable {
  /// Many pictures have the same, so each is kept and searched once.
  private struct Traits: Hashable {
    let albums: [String]
    let camera: String
    let place: Place?

    var names: [String] {
      albums + [camera] + (place.map { [$0.description] + $0.surroundings } ?? [])
    }
  }

  /// - Parameters:
  ///   - index: Among the page's entries.
  ///   - traits: Among ``texts``.
  private var pictures: [(index: Int32, traits: Int32, day: DatePhrase.Day)] = []
  private var texts = Texts()

  init(of entries: [Entry], in snapshot: Snapshot) {
    var numbers: [Traits: Int32] = [:]
    for (index, entry) in entries.enumerated() {
      guard let media = snapshot.media(of: entry) else { continue }
      let traits = Traits(albums: media.albums, camera: media.facts.camera, place: media.place)
      let number = numbers[traits] ?? Int32(numbers.count)
      if numbers.updateValue(number, forKey: traits) == nil {
        for name in traits.names { texts.bytes.append(folding: ArraySlice(name.utf8)) }
        texts.ends.append(texts.bytes.count)
      }
      pictures.append((Int32(index), number, DatePhrase.Day(wallClock: media.wallClock)))
    }
  }

  /// Adds the words that each entry has.
  func mark(_ query: Query, in masks: inout [Query.Mask]) {
    var found = [Query.Mask](repeating: 0, count: texts.ends.count)
    for (number, word) in query.words.enumerated() {
      texts.forEach(withWordStarting: word.bytes) { found[$0] |= 1 << number }
    }
    if found.contains(where: { $0 != 0 }) {
      for picture in pictures { masks[Int(picture.index)] |= found[Int(picture.traits)] }
    }
    for phrase in query.dates {
      for picture in pictures where phrase.includes(picture.day) {
        masks[Int(picture.index)] |= phrase.words
      }
    }
  }
}
