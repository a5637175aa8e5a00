/// A picture in a format that libvips decodes.
struct EncodedPicture: Content {
  private let file: FileBytes
  private let decoder: Decoder
  let header: Image
  private let orientation: Int

  /// - Parameter orientation: Counts instead of the file's own.
  init?(_ file: FileBytes, by decoder: Decoder, orientation: Int? = nil) {
    guard let header = Image(file, by: decoder) else { return nil }
    (self.file, self.decoder, self.header) = (file, decoder, header)
    // These two state their turn twice. Their decoders obey the container, and EXIF does not count.
    let isTurnedAlready = decoder == .heif || decoder == .jpegXL
    self.orientation = orientation ?? (isTurnedAlready ? 1 : header.orientation)
  }

  var size: Size { header.size.turned(by: orientation) }

  func render(_ fit: Fit) -> Rendering? {
    let profile = header.profile
    if let colours = StatedColours(in: file, by: decoder),
      colours.transfer != .sRGB || header.hasFractions
        || (colours.primaries != .sRGB && profile.isEmpty)
    {
      return open(for: fit)?.renderedDeep(fit).flatMap(ColourConversion(from: colours).apply)
    }
    func render(applyingProfile: Bool) -> Image? {
      open(for: fit)?.rendered(fit, applyingProfile: applyingProfile)
    }
    // A small profile is passed on, which is quicker than applying it and keeps wide colour.
    // That of a JPEG XL may be for linear light, which a JPEG has too few levels for.
    if decoder != .jpegXL && profile.count <= 4096
      && profile.dropFirst(16).starts(with: "RGB ".utf8)
    {
      return render(applyingProfile: false).map { Rendering(image: $0, profile: profile) }
    }
    // A broken one should not cost the picture.
    let converted = profile.isEmpty ? nil : render(applyingProfile: true)
    return (converted ?? render(applyingProfile: false)).map { Rendering(image: $0) }
  }

  private func open(for fit: Fit) -> Image? {
    let room = decoder == .jpeg ? min(size.longerSide / fit.side, size.width, size.height) : 1
    let image = Image(file, by: decoder, shrink: [8, 4, 2].first { $0 <= room } ?? 1)
    return orientation == header.orientation ? image : image?.oriented(orientation)
  }
}
