import CFFmpeg
import CofferMedia
import CofferWorker

/// Microseconds since a film's start.
typealias Time = Int64

extension Time {
  static let second: Time = 1_000_000
  static let unit = av_make_q(1, Int32(second))

  init(milliseconds: Int) { self = Time(milliseconds) * 1000 }
}

/// A container's pictures and its sound, on one clock.
final class Film {
  /// How far a container may store one track ahead of another.
  private static let interleaving = 5 * Time.second

  let container: Container
  let video: Stream
  /// Nil if there is none that can be decoded.
  let sound: Stream?
  var orientation: Orientation

  private var context: UnsafeMutablePointer<AVFormatContext> { container.context }
  /// Whether nothing has been read since it was opened.
  private var isAtStart = true

  /// Nil if the file is no film.
  init?(of job: Job) throws {
    guard let container = try Container(of: job) else { return nil }
    let mayAddStreams = container.context.pointee.ctx_flags & AVFMTCTX_NOHEADER != 0
    guard mayAddStreams || !container.streams(of: AVMEDIA_TYPE_VIDEO).isEmpty else { return nil }
    // What it fails to find shows when a frame is decoded.
    avformat_find_stream_info(container.context, nil)
    let videos = container.streams(of: AVMEDIA_TYPE_VIDEO)
    guard let video = Self.preferred(of: videos) ?? videos.first else { return nil }
    (self.container, self.video) = (container, video)
    orientation = Orientation(coffer_av_display_matrix(video))
    sound = Self.preferred(of: container.streams(of: AVMEDIA_TYPE_AUDIO))
  }

  var frameRate: AVRational {
    let rate = av_guess_frame_rate(context, video, nil)
    return rate.num > 0 && rate.den > 0 ? rate : av_make_q(25, 1)
  }

  var frameLength: Time { min(max(1, av_rescale_q(1, av_inv_q(frameRate), Time.unit)), .second) }

  /// How long it lasts. One that does not say, as those that browsers record do not, is read to
  /// its end.
  func milliseconds() throws -> Int {
    var length = context.pointee.duration
    if length <= 0 || context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE {
      var last = -frameLength
      try packets(of: video, in: 0..<Time.max / 2) {
        last = time(of: $0).map { max(last, $0) } ?? last + frameLength
        return true
      }
      length = last + frameLength
    }
    return min(max(1, Int(length / 1000)), MediaFacts.lengthLimit)
  }

  /// Nil for a timestamp that is missing, or that no film reaches.
  func time(_ stamp: Int64, in stream: Stream) -> Time? {
    let time = av_rescale_q(stamp, stream.pointee.time_base, Time.unit)
    return stamp != coffer_av_no_time && time.magnitude < 1 << 56 ? time - origin : nil
  }

  /// When a packet is shown, or failing that when it is decoded.
  func time(of packet: Packet) -> Time? {
    guard let stream = context.pointee.streams[Int(packet.pointee.stream_index)] else { return nil }
    return time(packet.pointee.pts, in: stream) ?? time(packet.pointee.dts, in: stream)
  }

  /// How a frame of the film is to be shown.
  func view(of frame: Frame) -> View {
    View(
      frame, aspect: av_guess_sample_aspect_ratio(context, video, frame),
      orientation: orientation)
  }

  /// Lends `body` a stream's packets for as long as it returns true: from where a decoder must begin
  /// so as to give the start of `range`, until well past its end.
  func packets(of stream: Stream, in range: Range<Time>, while body: (Packet) throws -> Bool) throws
  {
    let end = range.upperBound + Self.interleaving
    if stream == video {
      // Without an index a seek lands near a time, and not on the key frame before it.
      var margin: Time = 0
      while hasTimes, margin < range.lowerBound {
        seek(to: range.lowerBound - margin)
        if try readFromKeyFrame(notAfter: range.lowerBound, until: end, while: body) { return }
        margin = max(.second, 4 * margin)
      }
      rewind()
    } else if range.lowerBound > Self.interleaving {
      seek(to: range.lowerBound - 2 * .second)
    } else {
      rewind()
    }
    try read(stream, until: end, while: body)
  }

  /// Decodes the pictures that `packets` gives, and lends `body` each for as long as it returns true.
  func frames(in range: Range<Time>, threads: Int, while body: (Frame, Time) throws -> Bool) throws
  {
    let decoder = try Codec(decoding: video, threads: threads)
    let length = frameLength
    var (isWanted, next) = (true, Time(0))
    func take(_ frame: Frame) throws {
      guard isWanted else { return }
      let time = self.time(frame.pointee.best_effort_timestamp, in: video) ?? next
      next = time + length
      isWanted = try body(frame, time)
    }
    try packets(of: video, in: range) {
      try decoder.decode($0, to: take)
      return isWanted
    }
    if isWanted { try decoder.decode(nil, to: take) }
  }

  /// The container's time at the film's start.
  private var origin: Time { min(max(0, context.pointee.start_time), 1 << 56) }

  /// A bare stream of H.264 has none. Its frames are counted from the start.
  private var hasTimes: Bool {
    container.format != .otherFilm || video.pointee.start_time != coffer_av_no_time
  }

  /// Returns false, and lends nothing, unless the next key frame is early enough.
  private func readFromKeyFrame(
    notAfter start: Time, until end: Time, while body: (Packet) throws -> Bool
  ) throws -> Bool {
    var hasBegun = false
    try read(video, until: end) { packet in
      if !hasBegun {
        guard let time = self.time(of: packet) else { return true }
        // An AVI says only when a frame is decoded, which may be some frames before it is shown.
        // A program stream stamps only some frames, and after a seek the first guesses are off.
        let isExact = packet.pointee.pts != coffer_av_no_time && container.format != .programStream
        guard time + (isExact ? 0 : .second) <= start else { return false }
        hasBegun = packet.pointee.flags & AV_PKT_FLAG_KEY != 0
      }
      return try !hasBegun || body(packet)
    }
    return hasBegun
  }

  /// Damage ends a film, as it does in players.
  private func read(_ stream: Stream, until end: Time, while body: (Packet) throws -> Bool) throws {
    isAtStart = false
    let indices = [video.pointee.index, sound?.pointee.index]
    let next = { av_read_frame(self.context, $0) < 0 ? coffer_av_end : 0 }
    try drainPackets(from: next) { packet in
      let index = packet.pointee.stream_index
      if indices.contains(index), time(of: packet) ?? 0 > end { return false }
      return try index != stream.pointee.index || body(packet)
    }
  }

  private func rewind() {
    guard !isAtStart else { return }
    guard !hasTimes else { return seek(to: -Self.interleaving) }
    av_seek_frame(context, video.pointee.index, 0, AVSEEK_FLAG_BYTE)
  }

  private func seek(to time: Time) {
    let stamp = av_rescale_q_rnd(origin + time, Time.unit, video.pointee.time_base, AV_ROUND_DOWN)
    if av_seek_frame(context, video.pointee.index, stamp, AVSEEK_FLAG_BACKWARD) < 0 {
      av_seek_frame(context, video.pointee.index, stamp, 0)
    }
  }

  /// Of those that can be decoded, the one that the file would have played, or else the first.
  private static func preferred(of streams: [Stream]) -> Stream? {
    let usable = streams.filter {
      let codec = $0.pointee.codecpar.pointee
      return avcodec_find_decoder(codec.codec_id) != nil && max(codec.width, codec.sample_rate) > 0
    }
    return usable.first { $0.pointee.disposition & AV_DISPOSITION_DEFAULT != 0 } ?? usable.first
  }
}
