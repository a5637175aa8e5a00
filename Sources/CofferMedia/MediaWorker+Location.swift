import CofferSystem

/// The container into which a film's streams are copied.
package enum Wrapping: UInt8, CaseIterable {
  /// The kind that it has.
  case same
  case quickTime
  case matroska
}

extension MediaWorker {
  /// Takes bytes and their offset. It throws `Malformed` for a wrong offset.
  package typealias Output = (Int, ArraySlice<UInt8>) throws -> Void

  /// Copies a picture without its position. One that would have to be encoded again is refused.
  ///
  /// - Parameter taken: For a copy that would otherwise have no date.
  package func removeLocation(
    ofPictureTaken taken: CaptureTime?, size: Int, from source: Source, to output: Output
  ) throws {
    let arguments = ByteWriter.encode { $0.value(taken) }
    _ = try run(
      .removeLocation, arguments, by: .picture, size: size, within: settings.patience, source,
      output)
  }

  /// Copies a film's pictures and sound, and nothing else but its date and camera.
  package func removeLocation(
    ofFilmInto wrapping: Wrapping, size: Int, from source: Source, to output: Output
  ) throws {
    let patience = settings.patience + .seconds(size >> 20)
    _ = try run(
      .removeLocation, [wrapping.rawValue], by: .film, size: size, within: patience, source, output)
  }
}
