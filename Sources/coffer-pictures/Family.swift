import CofferMedia

/// What the first bytes of a picture tell: which library has to see the rest.
enum Family {
  case decoded(by: Decoder, MediaFormat)
  case bmp
  /// A TIFF, or one of the many raw formats that are built like one.
  case tiff
  /// It may be a raw file.
  case raw

  static let headSize = 256

  private static let tiffSignatures = ["II*\0", "MM\0*", "II+\0", "MM\0+"]
  /// LibRaw cannot be asked about a head, and would take any file of certain sizes for raw.
  private static let rawSignatures = [
    "IIRO", "IIRS", "MMOR", "IIU\0", "II\u{1a}\0\0\0HEAPCCDR", "FUJIFILMCCD", "\0MRM", "FOVb",
    "IIII", "MMMM", "NOKIARAW", "ARRI\u{12}4Vx", "DSC-Image", "qktk", "qktn",
  ]

  /// Nil if it is no picture.
  init?(startingWith head: FileBytes) {
    let bytes = head.array
    func has(_ text: String, at offset: Int = 0) -> Bool {
      bytes.dropFirst(offset).starts(with: text.utf8)
    }
    let announced = MediaFormat(startingWith: bytes[...])
    let isCanon = has("ftypcrx ", at: 4) || (has("II*\0") && has("CR\u{2}", at: 8))
    if isCanon || Self.rawSignatures.contains(where: { has($0) }) {
      self = .raw
    } else if Self.tiffSignatures.contains(where: { has($0) }) {
      self = .tiff
    } else if has("BM"), has("\0\0\0", at: 15), (12...124).contains(bytes[14]) {
      // That is the size of its second header.
      self = .bmp
    } else if announced == .avif {
      // libvips does not recognise one that moves, but reads its still.
      self = .decoded(by: .heif, .avif)
    } else if let decoder = Decoder(recognising: head) {
      self = .decoded(by: decoder, decoder.format)
    } else {
      return nil
    }
  }
}

extension Decoder {
  fileprivate var format: MediaFormat {
    switch self {
    case .jpeg: .jpeg
    case .png: .png
    case .gif: .gif
    case .webp: .webp
    case .heif: .heic
    case .jpegXL: .jpegXL
    case .jpeg2000: .otherPicture
    case .tiff: .tiff
    }
  }
}
