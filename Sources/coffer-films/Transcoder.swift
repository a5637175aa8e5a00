import CFFmpeg
import CofferSystem
import CofferWorker

/// Makes an upright MP4 with H.264 and AAC of a film.
final class Transcoder {
  /// One stream on its way. Its filters and its encoder are made to suit its first frame.
  private final class Track {
    let source: Stream
    let decoder: Codec
    var filters: Filters?
    var encoder: Codec?
    var target: Stream?
    var lastTime: Int64 = -1

    var isSound: Bool { decoder.context.pointee.codec_type == AVMEDIA_TYPE_AUDIO }

    init(_ source: Stream) throws {
      self.source = source
      decoder = try Codec(decoding: source, threads: Transcoder.threads)
    }
  }

  private static let threads = min(coreCount, 8)
  private static let soundFilters = [
    "aresample=48000:async=1", "aformat=sample_fmts=fltp:channel_layouts=stereo",
    "asetnsamples=n=1024",
  ]

  private let film: Film
  private let channel: Channel
  private let tracks: [Track]
  private var output: UnsafeMutablePointer<AVFormatContext>?
  /// The packets that came before the header, which needs every encoder. Nil once it is written.
  private var waiting: [(track: Track, packet: Packet?)]? = []

  init(of film: Film, for job: Job) throws {
    self.film = film
    channel = try Channel(job, writing: true)
    tracks = try [check(film.video), film.sound].compactMap { try $0.map(Track.init) }
    try check(avformat_alloc_output_context2(&output, nil, "mp4", nil))
    output?.pointee.pb = channel.context
  }

  deinit {
    for var item in waiting ?? [] { av_packet_free(&item.packet) }
    avformat_free_context(output)
  }

  func run() throws {
    try film.packets { packet in
      for track in tracks where track.source.pointee.index == packet.pointee.stream_index {
        try track.decoder.decode(packet) { try filter($0, of: track) }
      }
      return true
    }
    for track in tracks {
      try track.decoder.decode(nil) { try filter($0, of: track) }
      try track.filters?.pass(nil) { try encode($0, of: track) }
      try track.encoder?.encode(nil) { try write($0, of: track) }
    }
    guard tracks[0].target != nil else { throw Refusal() }
    try begin()
    try check(av_interleaved_write_frame(output, nil))
    channel.isHolding = true
    try check(av_write_trailer(output))
    try channel.flush()
  }

  private func filter(_ frame: Frame, of track: Track) throws {
    let unit = track.source.pointee.time_base
    let filters =
      try track.filters
      ?? Filters(
        track.isSound ? Self.soundFilters : film.view(of: frame).filmFilters, for: frame.pointee,
        timeBase: unit)
    track.filters = filters
    // Times start at zero, and an encoder takes only rising ones.
    let stated = frame.pointee.best_effort_timestamp
    let start = av_rescale_q(film.start, av_make_q(1, AV_TIME_BASE), unit)
    track.lastTime = max(track.lastTime &+ 1, stated == coffer_av_no_time ? 0 : stated &- start)
    (frame.pointee.pts, frame.pointee.pict_type) = (track.lastTime, AV_PICTURE_TYPE_NONE)
    try filters.pass(frame) { try encode($0, of: track) }
  }

  private func encode(_ frame: Frame, of track: Track) throws {
    if track.encoder == nil {
      // Too late for the header.
      guard waiting != nil else { return }
      let encoder = try Codec(
        encoder: track.isSound ? "aac" : "libx264",
        options: "flags=+global_header:"
          + (track.isSound ? "b=160000" : "preset=superfast:crf=23:g=60"),
        like: frame.pointee, timeBase: check(track.filters).timeBase, rate: film.frameRate,
        threads: Self.threads)
      let target = try check(avformat_new_stream(output, nil))
      try check(avcodec_parameters_from_context(target.pointee.codecpar, encoder.context))
      target.pointee.time_base = encoder.context.pointee.time_base
      if !track.isSound { target.pointee.avg_frame_rate = film.frameRate }
      (track.encoder, track.target) = (encoder, target)
    }
    try track.encoder?.encode(frame) { try write($0, of: track) }
  }

  private func write(_ packet: Packet, of track: Track) throws {
    if let count = waiting?.count {
      waiting?.append((track, try check(av_packet_clone(packet))))
      // A track of sound that stays empty this long is left out.
      if tracks.allSatisfy({ $0.target != nil }) || count > 5000 && tracks[0].target != nil {
        try begin()
      }
      return
    }
    let target = try check(track.target).pointee
    av_packet_rescale_ts(packet, try check(track.filters).timeBase, target.time_base)
    packet.pointee.stream_index = target.index
    try check(av_interleaved_write_frame(output, packet))
  }

  private func begin() throws {
    guard let packets = waiting.take() else { return }
    defer { for var item in packets { av_packet_free(&item.packet) } }
    try check(avformat_write_header(output, nil))
    for item in packets { try write(check(item.packet), of: item.track) }
  }
}
