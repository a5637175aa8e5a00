import CFFmpeg
import CofferMedia

/// Makes a segment of AAC.
///
/// Each of AAC's frames overlaps its neighbours. So all segments count their frames from the film's
/// start, and each encodes some more on either side than it keeps. They then join without a click.
final class SoundEncoder {
  private static let rate = 48_000
  private static let unit = av_make_q(1, Int32(rate))
  private static let frameSize = 1024
  private static let margin = 8 * frameSize
  /// Sound that is stamped within this many samples of where the last ended follows straight on.
  private static let tolerance = rate / 20
  private static let chain = [
    "aresample=\(rate):rematrix_maxval=1", "aformat=sample_fmts=fltp:channel_layouts=stereo",
  ]

  private let film: Film
  private let stream: Stream
  /// In samples since the film's start.
  private let kept: Range<Int>
  private let encoded: Range<Int>
  /// The two channels of all that is encoded.
  private var channels: [[Float]]
  /// Where the sound that came last has ended.
  private var position: Int?
  private var filters: Filters?

  init(of film: Film, in range: Range<Time>) throws {
    func frameStart(_ time: Time) -> Int {
      Int(av_rescale_q(time, Time.unit, Self.unit)) / Self.frameSize * Self.frameSize
    }
    (self.film, stream) = (film, try check(film.sound))
    let first = frameStart(range.lowerBound)
    kept = first..<max(frameStart(range.upperBound), first + Self.frameSize)
    encoded = kept.lowerBound - Self.margin..<kept.upperBound + Self.margin
    channels = [[Float]](repeating: [Float](repeating: 0, count: encoded.count), count: 2)
  }

  func segment() throws -> [UInt8] {
    try decode()
    let encoder = try withExtendedLifetime(frame(at: encoded.lowerBound)) {
      try Codec(
        encoder: "aac", options: "flags=+global_header:b=192000:aac_coder=fast",
        like: $0.frame.pointee, timeBase: Self.unit, rate: Self.unit, threads: 1)
    }
    var packets: [KeptPacket] = []
    func keep(_ packet: Packet) throws {
      if kept.contains(Int(packet.pointee.pts)) { packets.append(try KeptPacket(packet)) }
    }
    for start in stride(from: encoded.lowerBound, to: encoded.upperBound, by: Self.frameSize) {
      try withExtendedLifetime(frame(at: start)) { try encoder.encode($0.frame, to: keep) }
    }
    return try Fragment(from: encoder).bytes(holding: packets, until: Int64(kept.upperBound))
  }

  private func decode() throws {
    let decoder = try Codec(decoding: stream, threads: 1)
    let start = av_rescale_q(Int64(encoded.lowerBound), Self.unit, Time.unit)
    let end = av_rescale_q(Int64(encoded.upperBound), Self.unit, Time.unit)
    try film.packets(of: stream, in: start..<end) { packet in
      try decoder.decode(packet, to: resample)
      return position ?? .min < encoded.upperBound
    }
    try decoder.decode(nil, to: resample)
    try filters?.pass(nil, to: place)
  }

  private func resample(_ frame: Frame) throws {
    if filters?.suits(frame.pointee) != true {
      try filters?.pass(nil, to: place)
      filters = try Filters(Self.chain, for: frame.pointee, timeBase: Self.unit)
    }
    let stamped = time(of: frame.pointee).map { av_rescale_q($0, Time.unit, Self.unit) }
    frame.pointee.pts = stamped ?? Int64(position ?? 0)
    try filters?.pass(frame, to: place)
  }

  /// Matroska and FLV round to milliseconds, which would shift one segment against the next. Where
  /// frames are of one length, the exact time is a multiple of that.
  private func time(of frame: AVFrame) -> Time? {
    guard let time = film.time(frame.best_effort_timestamp, in: stream) else { return nil }
    guard stream.pointee.time_base.den == 1000, frame.sample_rate > 0,
      frame.nb_samples == stream.pointee.codecpar.pointee.frame_size
    else { return time }
    let length = av_make_q(frame.nb_samples, frame.sample_rate)
    let first = film.time(stream.pointee.start_time, in: stream) ?? 0
    let exact =
      first &+ av_rescale_q(av_rescale_q(time - first, Time.unit, length), length, Time.unit)
    return (time - 2000...time + 2000).contains(exact) ? exact : time
  }

  private func place(_ frame: Frame) throws {
    let stamped = Int(av_rescale_q(frame.pointee.pts, try check(filters).timeBase, Self.unit))
    guard stamped.magnitude < 1 << 56 else { return }
    var start = stamped
    // The first stamps after a seek may be off, so the last one before the range counts.
    if let position, position > encoded.lowerBound, abs(position - stamped) <= Self.tolerance {
      start = position
    }
    let end = start + Int(frame.pointee.nb_samples)
    position = end
    let part = (start..<end).clamped(to: encoded)
    guard !part.isEmpty else { return }
    for channel in channels.indices {
      let source = try samples(of: frame, in: channel) + (part.lowerBound - start)
      let offset = part.lowerBound - encoded.lowerBound
      channels[channel].replaceSubrange(
        offset..<offset + part.count, with: UnsafeBufferPointer(start: source, count: part.count))
    }
  }

  private func frame(at start: Int) throws -> KeptFrame {
    let made = try KeptFrame()
    let frame = made.frame
    (frame.pointee.format, frame.pointee.sample_rate) = (
      AV_SAMPLE_FMT_FLTP.rawValue, Int32(Self.rate)
    )
    (frame.pointee.nb_samples, frame.pointee.pts) = (Int32(Self.frameSize), Int64(start))
    av_channel_layout_default(&frame.pointee.ch_layout, Int32(channels.count))
    try check(av_frame_get_buffer(frame, 0))
    for channel in channels.indices {
      let target = try samples(of: frame, in: channel)
      _ = UnsafeMutableBufferPointer(start: target, count: Self.frameSize).update(
        fromContentsOf: channels[channel][(start - encoded.lowerBound)...].prefix(Self.frameSize))
    }
    return made
  }

  private func samples(of frame: Frame, in channel: Int) throws -> UnsafeMutablePointer<Float> {
    try UnsafeMutableRawPointer(check(frame.pointee.extended_data[channel]))
      .assumingMemoryBound(to: Float.self)
  }
}
