import CofferCatalog
import CofferLedger
import CofferSystem

/// The pictures and films that name one album. Nothing else is stored of it, so an album is hidden,
/// locked and erased with its pictures, and two devices that fill one cannot conflict.
package struct Album: Equatable, Codable, Sendable {
  package let name: String
  /// Of its tiles.
  package let count: Int
  /// The id of a picture, and its turn.
  package let cover: String
  package let coverTurn: Int

  /// The picture that was last made an album's cover.
  static func chosenCover(of name: String, among members: [Entry]) -> Entry? {
    members.compactMap { entry in entry.shot?.covers[name].map { (time: $0, entry: entry) } }
      .max { ($0.time, $0.entry.id) < ($1.time, $1.entry.id) }?.entry
  }
}

extension Snapshot {
  /// The live files that name an album. There is at least one.
  func members(ofAlbum name: String) throws -> [Entry] {
    let members = tree.placed.filter {
      $0.shot?.media.albums.contains(name) == true && tree.isLive($0)
    }
    guard !members.isEmpty else {
      throw CofferError(.notFound, "There is no album '\(name.utf8.printable)'. Choose another.")
    }
    return members
  }
}
