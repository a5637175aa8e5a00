import CFFmpeg
import CofferMedia

/// Makes a segment of H.264. Its frames fill its range exactly: the one that is on show at its start
/// opens it, though the segment before has ended with that one too.
final class PictureEncoder {
  private let film: Film
  private let range: Range<Time>
  /// The least time between frames. An encoder takes only rising times, and of a film for slow
  /// motion a screen shows only some 60 frames in a second.
  private let spacing: Time
  /// The first frame's. Later ones of another size are fitted into it.
  private var canvas: View.Size?
  private var chain: (filters: Filters, view: View)?
  private var encoder: Codec?
  private var packets: [KeptPacket] = []
  private var lastTime: Time?

  init(of film: Film, in range: Range<Time>) {
    (self.film, self.range) = (film, range)
    spacing = film.frameLength < .second / 100 ? .second / 65 : 1
  }

  func segment() throws -> [UInt8] {
    var opening: KeptFrame?
    try film.frames(in: range, threads: threadCount) { frame, time in
      if lastTime == nil {
        if time <= range.lowerBound {
          opening = try KeptFrame(frame)
          return true
        }
        try open(with: opening.take() ?? KeptFrame(frame))
      }
      guard time < range.upperBound else { return false }
      try filter(frame, at: time)
      return true
    }
    if let opening { try open(with: opening) }
    try flushFilters()
    let encoder = try check(encoder)
    try encoder.encode(nil) { packets.append(try KeptPacket($0)) }
    return try Fragment(from: encoder).bytes(holding: packets, until: range.upperBound)
  }

  private func open(with kept: KeptFrame) throws {
    try withExtendedLifetime(kept) { try filter(kept.frame, at: range.lowerBound) }
  }

  private func filter(_ frame: Frame, at time: Time) throws {
    if let lastTime, time < lastTime + spacing { return }
    lastTime = time
    let view = film.view(of: frame)
    if chain?.view != view || chain?.filters.suits(frame.pointee) != true {
      try flushFilters()
      let canvas = canvas ?? view.filmSize
      let filters = try Filters(
        view.filmFilters(into: canvas), for: frame.pointee, timeBase: Time.unit,
        threads: threadCount)
      (self.canvas, chain) = (canvas, (filters, view))
    }
    frame.pointee.pts = time
    try chain?.filters.pass(frame, to: encode)
  }

  private func flushFilters() throws { try chain?.filters.pass(nil, to: encode) }

  private func encode(_ frame: Frame) throws {
    let unit = try check(chain).filters.timeBase
    frame.pointee.pts = av_rescale_q(frame.pointee.pts, unit, Time.unit)
    frame.pointee.pict_type = AV_PICTURE_TYPE_NONE
    // With no latency, frames are not reordered either.
    encoder =
      try encoder
      ?? Codec(
        encoder: "libx264",
        options: "flags=+global_header:preset=superfast:tune=zerolatency:crf=23:g=60",
        like: frame.pointee, timeBase: Time.unit, rate: film.frameRate, threads: threadCount)
    try encoder?.encode(frame) { packets.append(try KeptPacket($0)) }
  }
}
