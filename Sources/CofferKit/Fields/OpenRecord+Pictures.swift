import CofferLedger
import CofferMedia
import CofferSystem

extension OpenRecord {
  /// - Parameter shown: What is known of it with the files that share its tile, if that is at hand.
  mutating func apply(_ change: PictureChange, at path: ItemPath, shown: Media? = nil) throws {
    guard let media = shown ?? Shot(record)?.media else {
      throw CofferError(
        .invalid, "'\(path)' is not known to be a picture or a film.", remedy: .examineMedia)
    }
    switch change {
    case .taken(nil):
      clear(Field.taken)
    case .taken(let time?):
      set(Field.taken, open: time.description.utf8)
    case .shift(let seconds):
      let present = media.taken ?? CaptureTime(reading: media.wallClock, zone: .unknown)
      guard let moved = present.adding(seconds: seconds) else {
        throw CofferError(.invalid, "That would take '\(path)' off the calendar. Move it by less.")
      }
      try apply(.taken(moved), at: path)
    case .turn(let degrees):
      guard degrees % 90 == 0 else {
        throw CofferError(
          .invalid, "A picture turns by quarters. Give 90, 180, 270 or -90 degrees.")
      }
      let turn = (media.turn + degrees % 360 + 360) % 360
      if turn == 0 { clear(Field.turn) } else { set(Field.turn, open: "\(turn)".utf8) }
    case .album(let name, isPresent: true):
      set(Field.album(try Self.checked(Name(name), as: "An album's name")), open: [])
    case .album(let name, isPresent: false):
      for family in [Field.album, Field.cover] { clear(family(Name(name))) }
    case .cover(let name):
      try apply(.album(name, isPresent: true), at: path)
      renew(Field.cover(Name(name)))
    }
  }
}
