import CofferMedia
import CofferSystem

/// What a person can change about a picture or a film. The file itself is never altered.
package enum PictureChange: Codable, Sendable {
  /// Nil goes back to the date that was found.
  case taken(CaptureTime?)
  /// Moves the date that it has, as for a camera whose clock was wrong.
  case shift(seconds: Int)
  /// Clockwise, from how it stands now.
  case turn(degrees: Int)
  case album(String, isPresent: Bool)
  /// Puts it in an album, as the cover.
  case cover(of: String)
}
