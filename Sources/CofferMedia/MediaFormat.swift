/// What a picture or a film is. The numbers are stored.
package enum MediaFormat: UInt8, Sendable {
  case jpeg = 1
  case png = 2
  case gif = 3
  case webp = 4
  case heic = 5
  case avif = 6
  case mp4 = 7
  case quickTime = 8
  case webm = 9
  case matroska = 10
  case tiff = 11
  case bmp = 12
  case jpegXL = 13
  /// What any camera's sensor gave.
  case raw = 14
  case otherPicture = 15
  case avi = 16
  case transportStream = 17
  case programStream = 18
  case asf = 19
  case otherFilm = 20

  package enum Kind: Sendable { case picture, film }

  /// How many of a file's first bytes tell its format.
  package static let signatureSize = 64

  /// The format that a file's first bytes announce. This only compares bytes: all parsing is left
  /// to the worker.
  package init?(startingWith bytes: ArraySlice<UInt8>) {
    let head = bytes.prefix(Self.signatureSize)
    func has(_ text: String, at offset: Int) -> Bool {
      head.dropFirst(offset).starts(with: text.utf8)
    }
    /// The brands of an ISO media file fill the rest of its first box.
    func hasBrand(_ brands: String...) -> Bool {
      stride(from: 8, to: Int(head[head.startIndex + 3]), by: 4).contains { offset in
        brands.contains { has($0, at: offset) }
      }
    }
    switch head.first {
    case 0xff where head.starts(with: [0xff, 0xd8, 0xff]): self = .jpeg
    case 0x89 where has("PNG\r\n\u{1a}\n", at: 1): self = .png
    case 0x47 where has("GIF87a", at: 0) || has("GIF89a", at: 0): self = .gif
    case 0x52 where has("RIFF", at: 0) && has("WEBP", at: 8): self = .webp
    case 0x52 where has("RIFF", at: 0) && has("AVI ", at: 8): self = .avi
    case 0x49 where has("II*\0", at: 0), 0x4d where has("MM\0*", at: 0): self = .tiff
    case 0x1a where head.starts(with: [0x1a, 0x45, 0xdf, 0xa3]):
      self = (4..<head.count).contains { has("webm", at: $0) } ? .webm : .matroska
    case 0 where has("ftyp", at: 4):
      // Sound, and Canon's raw pictures, come in the same boxes.
      if hasBrand("M4B ", "crx ") || has("M4A ", at: 8) { return nil }
      if hasBrand("avif", "avis") {
        self = .avif
      } else if hasBrand("heic", "heix", "hevc", "mif1", "msf1") {
        self = .heic
      } else {
        self = has("qt  ", at: 8) ? .quickTime : .mp4
      }
    case 0 where has("moov", at: 4) || has("mdat", at: 4) || has("wide", at: 4): self = .quickTime
    default: return nil
    }
  }

  package var kind: Kind {
    switch self {
    case .jpeg, .png, .gif, .webp, .heic, .avif, .tiff, .bmp, .jpegXL, .raw, .otherPicture: .picture
    case .mp4, .quickTime, .webm, .matroska, .avi, .transportStream, .programStream, .asf,
      .otherFilm:
      .film
    }
  }

  package var mimeType: String {
    switch self {
    case .jpeg: "image/jpeg"
    case .png: "image/png"
    case .gif: "image/gif"
    case .webp: "image/webp"
    case .heic: "image/heic"
    case .avif: "image/avif"
    case .mp4: "video/mp4"
    case .quickTime: "video/quicktime"
    case .webm: "video/webm"
    case .matroska: "video/x-matroska"
    case .tiff: "image/tiff"
    case .bmp: "image/bmp"
    case .jpegXL: "image/jxl"
    case .raw: "image/x-dcraw"
    case .otherPicture: "image/x-unknown"
    case .avi: "video/x-msvideo"
    case .transportStream: "video/mp2t"
    case .programStream: "video/mpeg"
    case .asf: "video/x-ms-wmv"
    case .otherFilm: "video/x-unknown"
    }
  }
}
