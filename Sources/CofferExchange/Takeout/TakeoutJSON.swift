import CofferMedia
import CofferModel
import CofferSystem

/// One of the JSON files that Google Takeout puts beside pictures.
package enum TakeoutJSON: Sendable {
  package struct Sidecar: Sendable {
    /// The name under which the picture was uploaded, uncut and with no number.
    package let title: String
    package let facts: SidecarFacts
    package let isFavorite: Bool
    package let isArchived: Bool
    package let isTrashed: Bool
  }

  case sidecar(Sidecar)
  /// The title may be empty.
  case album(title: String)

  /// Google's have about a kilobyte.
  package static let sizeLimit = 1 << 20

  /// Nil for JSON of any other shape.
  package init?(_ bytes: [UInt8], named name: Name) throws {
    let json = try JSON(parsing: DecodedText(bytes).bytes)
    let album = json["albumData"].isObject ? json["albumData"] : json
    if json["photoTakenTime"].isObject || !json["creationTime"]["timestamp"].isNull {
      self = .sidecar(try Sidecar(json))
    } else if case .string(let title) = album["title"],
      TakeoutNames.isAlbumFile(name) || !album["date"]["timestamp"].isNull
    {
      self = .album(title: title)
    } else {
      return nil
    }
  }
}

extension TakeoutJSON.Sidecar {
  fileprivate init(_ json: JSON) throws {
    title = json["title"].text ?? ""
    // The first is where the person has put it, and the second where the camera did.
    let position = try Self.position(json["geoData"]) ?? Self.position(json["geoDataExif"])
    facts = SidecarFacts(
      taken: try Self.time(json["photoTakenTime"]["timestamp"]), position: position,
      caption: json["description"].text ?? "")
    isFavorite = json["favorited"].isTrue || json["favorited"]["value"].isTrue
    (isArchived, isTrashed) = (json["archived"].isTrue, json["trashed"].isTrue)
  }

  /// Seconds since 1970. Google writes 0 where it knows no time.
  private static func time(_ json: JSON) throws -> CaptureTime? {
    guard let seconds = try number(json), seconds != 0 else { return nil }
    guard abs(seconds) < 1e11 else { throw Malformed() }
    return CaptureTime(reading: Int64(seconds), zone: .universal)
  }

  private static func position(_ json: JSON) throws -> Position? {
    guard let latitude = try number(json["latitude"]), let longitude = try number(json["longitude"])
    else { return nil }
    return Position(latitude: latitude, longitude: longitude)
  }

  private static func number(_ json: JSON) throws -> Double? {
    guard let text = json.text?.nonEmpty else { return nil }
    guard let number = Double(text) else { throw Malformed() }
    return number
  }
}
