import CofferCommandLine
import CofferKit
import CofferMedia
import CofferSystem

/// The options of `edit` that are for pictures and films.
enum PictureOption {
  static let taken = Option.value(
    "taken", "TIME", "Correct a picture's date; +2h or -1d moves it, and 'found' undoes that")
  static let rotate = Option.value(
    "rotate", "DEGREES", "Turn a picture clockwise", values: .suggested(["90", "180", "270"]))
  static let album = Option.list("album", "NAME", "Put a picture in an album")
  static let leaveAlbum = Option.list("remove-album", "NAME", "Take it out of one")
  static let cover = Option.list("cover", "NAME", "Make it an album's cover")

  static var all: [Option] { [taken, rotate, album, leaveAlbum, cover] }
}

extension Call {
  func pictureChanges() throws -> [PictureChange] {
    func albums(_ option: Option) throws -> [String] {
      try all(option).map { try text($0, "The album's name") }
    }
    var changes = try self[PictureOption.taken].map { [try dateChange($0)] } ?? []
    if let degrees = self[PictureOption.rotate] {
      guard let degrees = Int(degrees.text) else {
        throw misuse("'--rotate' takes 90, 180, 270 or -90.")
      }
      changes.append(.turn(degrees: degrees))
    }
    changes += try albums(PictureOption.leaveAlbum).map { .album($0, isPresent: false) }
    changes += try albums(PictureOption.album).map { .album($0, isPresent: true) }
    return changes + (try albums(PictureOption.cover).map { .cover(of: $0) })
  }

  private func dateChange(_ text: [UInt8]) throws -> PictureChange {
    if text.text == "found" { return .taken(nil) }
    if let time = CaptureTime(typed: text) { return .taken(time) }
    guard let sign = [UInt8(ascii: "+"): 1, UInt8(ascii: "-"): -1][text.first ?? 0],
      let span = try? Quantity.seconds(Array(text.dropFirst()), for: "'--taken'")
    else {
      throw misuse("'--taken' takes a time such as 2019-05-04 or '2019-05-04 16:30', or +2h.")
    }
    return .shift(seconds: sign * span)
  }
}
