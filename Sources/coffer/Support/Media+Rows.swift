import CofferKit
import CofferSystem

extension Media {
  /// What `show` lists of a picture or a film.
  var rows: [(String, String)] {
    let all: [(String, String?)] = [
      ("format", mimeType + (facts.canBeShown ? "" : " (cannot be shown)")),
      ("width", facts.canBeShown ? "\(width)" : nil),
      ("height", facts.canBeShown ? "\(height)" : nil),
      ("taken", taken.map { $0.zone == .universal ? $0.local.description : $0.description }),
      ("length", milliseconds.map { "\(Double($0 / 100) / 10) s" }),
      ("camera", facts.camera.isEmpty ? nil : facts.camera.utf8.printable),
      ("place", place.map { "\($0)" }),
      ("position", position?.description),
      ("turned", turn == 0 ? nil : "\(turn)°"),
      ("albums", albums.isEmpty ? nil : albums.joined(separator: ", ").utf8.printable),
      ("other half", otherHalf),
    ]
    return all.compactMap { name, value in value.map { (name, $0) } }
      + versions.map { ("version", $0) }
  }
}
