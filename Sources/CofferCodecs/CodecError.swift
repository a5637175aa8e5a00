/// Why a ZIP archive, a gzip stream or an XML document cannot be read.
package enum CodecError: Error, Equatable {
  /// With what is wrong, in a sentence.
  case damaged(String)
  /// It is sound, but over a limit or of a kind that is not read. With a message for the person.
  case refused(String)
  case wrongPassword
}

/// The most bytes of anything that has to be in memory at once. Attachments do not.
package let wholeLimit = 2 << 30

/// The most bytes that a file of that size may unpack to. Deflate reaches 1,032 to one, so only
/// what is made to fill a disk is over it.
package func unpackedLimit(ofSize size: Int) -> Int {
  max(wholeLimit, min(size, .max >> 11) * 1100)
}

extension CodecError {
  package static let tooLarge = refused(
    "Apart from attachments, a file to import may have at most \(wholeLimit >> 30) GiB. Export it in parts."
  )

  package static let unpacksTooFar = refused(
    "It unpacks to over \(wholeLimit >> 30) GiB, and over 1,100 times its size. Check that this is an export."
  )
}
