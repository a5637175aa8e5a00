/// Why a ZIP archive, a gzip stream or an XML document cannot be read.
package enum CodecError: Error, Equatable {
  /// With what is wrong, in a sentence.
  case damaged(String)
  /// It is sound, but over a limit or of a kind that is not read. With a message for the person.
  case refused(String)
  case wrongPassword
}

/// The most bytes that an archive or a stream may unpack to.
package let unpackedLimit = 2 << 30

extension CodecError {
  static let tooLarge = refused(
    "It unpacks to more than \(unpackedLimit >> 30) GiB. Export it in parts.")
}
