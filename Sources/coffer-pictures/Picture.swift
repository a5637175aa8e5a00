internal import CVips
import CofferMedia
import CofferSystem
import CofferWorker

/// A picture file in memory, as libvips reads it.
final class Picture {
  private static let sizeLimit = 512 << 20

  private let format: MediaFormat
  private let source: FileBytes
  private var file: UnsafeRawBufferPointer { source.bytes }
  private var header: OpaquePointer?

  static func prepare() throws {
    try Metadata.prepare()
    guard coffer_vips_start() else { throw Refusal() }
    for name in ["Jpeg", "Png", "Nsgif", "Webp", "Heif"] {
      coffer_vips_allow("VipsForeignLoad\(name)Buffer")
    }
  }

  init(of job: Job) throws {
    guard job.request.size <= Self.sizeLimit else { throw Refusal() }
    source = try FileBytes(of: job, upTo: Self.sizeLimit)
    format = MediaFormat(startingWith: ArraySlice(source.bytes.prefix(64))) ?? .otherPicture
    header = coffer_vips_open(file.baseAddress, file.count)
    guard header != nil, number("width") * number("height") <= MediaJob.pixelLimit else {
      throw Refusal()
    }
  }

  deinit {
    if let header { coffer_vips_close(header) }
  }

  var facts: MediaFacts {
    // A HEIC states its turn twice. libvips obeys the container, and resets the EXIF tag.
    let isOnItsSide = (5...8).contains(number("orientation"))
    var facts = MediaFacts(format: format)
    facts.width = number(isOnItsSide ? "height" : "width")
    facts.height = number(isOnItsSide ? "width" : "height")
    let metadata = Metadata(of: source)
    (facts.dating, facts.position, facts.camera) = (
      metadata.dating, metadata.position, metadata.camera
    )
    facts.suitsBrowsers = format != .heic
    facts.pairing = metadata.pairing
    return facts
  }

  /// Upright, and no larger than `side` either way. Of an animation, the first frame.
  func jpeg(side: Int, quality: Int32) throws -> [UInt8] {
    // Left to itself libvips decodes twice the size that it needs, which takes far longer.
    let (width, height) = (number("width"), number("height"))
    let room = format == .jpeg ? min(max(width, height) / side, width, height) : 1
    let shrink = [8, 4, 2].first { $0 <= room } ?? 1
    func make(inSRGB: Bool) -> [UInt8]? {
      guard
        let image = coffer_vips_fit(
          file.baseAddress, file.count, Int32(shrink), Int32(side), inSRGB)
      else { return nil }
      defer { coffer_vips_close(image) }
      var size = 0
      guard let jpeg = coffer_vips_jpeg(image, quality, &size) else { return nil }
      defer { coffer_vips_free(jpeg) }
      return [UInt8](UnsafeRawBufferPointer(start: jpeg, count: size))
    }
    let profile = bytes("icc-profile-data")
    // A small colour profile is passed on, which is quicker than applying it and keeps wide colour.
    let isPassedOn = profile.count <= 4096 && profile.dropFirst(16).starts(with: "RGB ".utf8)
    // A broken one should not cost the picture.
    let converted = profile.isEmpty || isPassedOn ? nil : make(inSRGB: true)
    guard var jpeg = converted ?? make(inSRGB: false) else { throw Refusal() }
    if isPassedOn {
      let body = Array("ICC_PROFILE\0\u{1}\u{1}".utf8) + profile
      let length = body.count + 2
      jpeg.insert(contentsOf: [0xff, 0xe2, UInt8(length >> 8), UInt8(length & 0xff)] + body, at: 2)
    }
    return jpeg
  }

  /// A byte for each pixel, with `side` of them the longer way. Nil if it cannot be decoded so.
  func grey(side: Int) -> (pixels: [UInt8], width: Int)? {
    var (width, count): (Int32, Int) = (0, 0)
    guard let pixels = coffer_vips_grey(file.baseAddress, file.count, Int32(side), &width, &count)
    else { return nil }
    defer { coffer_vips_free(pixels) }
    return ([UInt8](UnsafeRawBufferPointer(start: pixels, count: count)), Int(width))
  }

  private func number(_ name: String) -> Int { Int(coffer_vips_number(header, name)) }

  private func bytes(_ name: String) -> [UInt8] {
    var size = 0
    guard let start = coffer_vips_bytes(header, name, &size) else { return [] }
    return [UInt8](UnsafeRawBufferPointer(start: start, count: size))
  }
}
