import CofferMedia
import CofferWorker

/// A file that is a picture, whether or not it can be decoded.
struct Picture {
  private static let sizeLimit = 512 << 20
  /// How much of a larger file is searched for its date.
  private static let metadataLimit = 4 << 20

  let format: MediaFormat
  let metadata: Metadata
  /// Nil if it is damaged or over a limit.
  private(set) var content: (any Content)?
  private let file: FileBytes
  private var rawHeader: RawHeader?

  /// Nil if it is no picture, which for nearly all files their first bytes tell.
  init?(of job: Job) throws {
    guard let family = Family(startingWith: try FileBytes(of: job, upTo: Family.headSize)) else {
      return nil
    }
    let isWhole = job.request.size <= Self.sizeLimit
    file = try FileBytes(of: job, upTo: isWhole ? Self.sizeLimit : Self.metadataLimit)
    metadata = Metadata(of: file)
    switch family {
    case .decoded(let decoder, let format):
      let picture = EncodedPicture(file, by: decoder)
      (self.format, content) = (format, picture)
      metadata.addWhatExiv2Misses(in: file, by: decoder, header: picture?.header)
    case .bmp:
      (format, content) = (.bmp, isWhole ? Bitmap(file, as: .bmp) : nil)
    case .tiff:
      let header = RawHeader(of: file)
      let isRaw = metadata.tellsOfRaw(sensor: header?.size)
      (format, rawHeader) = isRaw ? (.raw, header) : (.tiff, nil)
      if isRaw { content = RawPicture(file, header: header, metadata: metadata) }
      if content == nil { content = EncodedPicture(file, by: .tiff) }
      if content == nil && isWhole { content = Bitmap(file, as: .tiff) }
    case .raw:
      rawHeader = RawHeader(of: file)
      (format, content) = (.raw, RawPicture(file, header: rawHeader, metadata: metadata))
      guard content != nil || !metadata.camera.isEmpty else { return nil }
    }
    if !isWhole { content = nil }
  }

  /// - Parameter thumbnail: Nil if it could not be decoded.
  func facts(thumbnail: Rendering?) -> MediaFacts {
    var facts = MediaFacts(format: format)
    facts.dating = Dating.best(of: [
      metadata.dating, rawHeader?.time.map { Dating($0, from: .container) },
      PNGChunks(of: file)?.dating,
    ])
    facts.camera = metadata.camera.isEmpty ? rawHeader?.camera ?? "" : metadata.camera
    (facts.position, facts.pairing) = (metadata.position, metadata.pairing)
    guard let thumbnail, let size = content?.size else { return facts }
    (facts.width, facts.height) = (size.width, size.height)
    facts.suitsBrowsers = [.jpeg, .png, .gif, .webp, .avif].contains(format)
    facts.likeness = Likeness.hash(of: thumbnail.grey, width: thumbnail.image.size.width)
    if [.jpeg, .heic, .avif].contains(format) { facts.motion = EmbeddedFilm.range(in: file.bytes) }
    return facts
  }
}
