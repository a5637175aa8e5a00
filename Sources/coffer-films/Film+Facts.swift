import CFFmpeg
import CofferMedia
import CofferWorker

extension Film {
  /// Its facts, and a JPEG of one frame if any can be decoded.
  func examine() throws -> (facts: MediaFacts, poster: [UInt8]?) {
    var facts = MediaFacts(format: container.format)
    let tags = FilmTags(of: container)
    (facts.dating, facts.position) = (tags.dating, tags.position)
    (facts.camera, facts.pairing) = (tags.camera, tags.pairing)
    if container.format == .transportStream, let note = try? keyFrame(before: 0, CamcorderNote.init)
    {
      (facts.dating, facts.camera) = (note.dating, note.maker)
    }
    facts.milliseconds = try milliseconds()
    // Long films tend to open with black.
    let late = facts.milliseconds > 10_000 ? [min(facts.milliseconds, 600_000) / 10] : []
    for time in late + [0] {
      guard let (view, jpeg) = try? keyFrame(before: Time(milliseconds: time), poster) else {
        continue
      }
      (facts.width, facts.height) = (view.width, view.height)
      return (facts, jpeg)
    }
    return (facts, nil)
  }

  /// What `body` makes of the key frame before a time.
  private func keyFrame<Result>(before time: Time, _ body: (Frame) throws -> Result?) throws
    -> Result?
  {
    var result: Result?
    try frames(in: time..<time + 60 * .second, threads: 1) { frame, _ in
      result = try body(frame)
      return false
    }
    return result
  }

  private func poster(of frame: Frame) throws -> (View, [UInt8])? {
    let view = view(of: frame)
    let filters = try Filters(view.posterFilters, for: frame.pointee, timeBase: Time.unit)
    var jpeg: [UInt8]?
    func encode(_ small: Frame) throws {
      let encoder = try Codec(
        encoder: "mjpeg", options: "qmin=4:qmax=4:flags=+bitexact", like: small.pointee,
        timeBase: av_make_q(1, 1), rate: av_make_q(1, 1), threads: 1)
      try encoder.encode(small) {
        jpeg = Array(UnsafeBufferPointer(start: $0.pointee.data, count: Int($0.pointee.size)))
      }
    }
    frame.pointee.pts = 0
    try filters.pass(frame, to: encode)
    try filters.pass(nil, to: encode)
    return jpeg.map { (view, $0) }
  }
}
