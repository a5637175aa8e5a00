import CFFmpeg
import CofferMedia
import CofferWorker

/// A film, as FFmpeg reads it. Only the parts that are needed are fetched.
final class Film {
  private let format: MediaFormat
  private let channel: Channel
  private var context: UnsafeMutablePointer<AVFormatContext>?

  init(of job: Job) throws {
    var head = [UInt8](repeating: 0, count: min(64, job.request.size))
    try head.withUnsafeMutableBytes { try job.read(into: $0, at: 0) }
    format = MediaFormat(startingWith: head[...]) ?? .otherFilm
    channel = try Channel(job, writing: false)
    context = avformat_alloc_context()
    try check(context).pointee.pb = channel.context
    // Naming the container keeps every other parser away from the file.
    let container = av_find_input_format([.mp4, .quickTime].contains(format) ? "mov" : "matroska")
    try check(avformat_open_input(&context, nil, check(container), nil))
    try check(avformat_find_stream_info(context, nil))
  }

  deinit { avformat_close_input(&context) }

  var video: Stream? {
    // The cover of a record is no film.
    best(AVMEDIA_TYPE_VIDEO).flatMap {
      $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0 ? $0 : nil
    }
  }

  var sound: Stream? { best(AVMEDIA_TYPE_AUDIO) }

  /// In microseconds.
  var start: Int64 { context.map { max(0, $0.pointee.start_time) } ?? 0 }

  var frameRate: AVRational { av_guess_frame_rate(context, video, nil) }

  func packets(while body: (Packet) throws -> Bool) throws {
    try drainPackets(from: { av_read_frame(context, $0) }, while: body)
  }

  /// How a frame of the film is to be shown.
  func view(of frame: Frame) -> View {
    View(
      frame.pointee, aspect: av_guess_sample_aspect_ratio(context, video, frame),
      matrix: video.flatMap { coffer_av_display_matrix($0) })
  }

  /// Its facts, and a JPEG of one frame.
  func examine() throws -> (MediaFacts, [UInt8]) {
    let video = try check(self.video)
    var milliseconds = Int(max(0, try check(context).pointee.duration) / 1000)
    // Long films tend to open with black.
    if milliseconds > 10_000 {
      let time = start &+ Int64(min(milliseconds, 600_000)) * 100
      av_seek_frame(context, -1, time, AVSEEK_FLAG_BACKWARD)
    }
    let (view, poster) = try firstFrame(of: video)
    if milliseconds == 0 { milliseconds = try measure(video) }
    // The movie header has the time at which the file was last written.
    let taken = ["com.apple.quicktime.creationdate", "date", "creation_time"].lazy
      .compactMap { CaptureTime(parsing: self.tag($0)) }.first
    var facts = MediaFacts(format: format)
    (facts.width, facts.height) = (view.width, view.height)
    facts.dating = taken.map { Dating($0, from: .container) }
    facts.milliseconds = min(milliseconds, MediaFacts.lengthLimit)
    facts.suitsBrowsers = suitsBrowsers(video)
    facts.pairing = tag("com.apple.quicktime.content.identifier")
    return (facts, poster)
  }

  private func firstFrame(of video: Stream) throws -> (View, [UInt8]) {
    let decoder = try Codec(decoding: video, threads: 1)
    var found: (View, [UInt8])?
    func take(_ frame: Frame) throws {
      guard found == nil else { return }
      let view = view(of: frame)
      let filters = try Filters(view.posterFilters, for: frame.pointee, timeBase: av_make_q(1, 1))
      try filters.pass(frame) { small in
        let encoder = try Codec(
          encoder: "mjpeg", options: "qmin=4:qmax=4:flags=+bitexact", like: small.pointee,
          timeBase: filters.timeBase, rate: av_make_q(1, 1), threads: 1)
        try encoder.encode(small) {
          found = (
            view, Array(UnsafeBufferPointer(start: $0.pointee.data, count: Int($0.pointee.size)))
          )
        }
      }
    }
    try packets { packet in
      if packet.pointee.stream_index == video.pointee.index { try decoder.decode(packet, to: take) }
      return found == nil
    }
    if found == nil { try decoder.decode(nil, to: take) }
    return try check(found)
  }

  /// The length of a film that does not state it, as those that browsers record do not.
  private func measure(_ video: Stream) throws -> Int {
    var last: Int64 = 0
    try packets { packet in
      if packet.pointee.stream_index == video.pointee.index { last = max(last, packet.pointee.pts) }
      return true
    }
    return Int(max(0, av_rescale_q(last, video.pointee.time_base, av_make_q(1, 1000))))
  }

  private func suitsBrowsers(_ video: Stream) -> Bool {
    var pictures = [AV_CODEC_ID_VP9, AV_CODEC_ID_AV1]
    var sounds = [AV_CODEC_ID_OPUS]
    switch format {
    case .webm: (pictures, sounds) = (pictures + [AV_CODEC_ID_VP8], sounds + [AV_CODEC_ID_VORBIS])
    case .matroska: return false
    default:
      (pictures, sounds) = (
        pictures + [AV_CODEC_ID_H264], sounds + [AV_CODEC_ID_AAC, AV_CODEC_ID_MP3]
      )
    }
    let picture = video.pointee.codecpar.pointee
    return pictures.contains(picture.codec_id)
      && [AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVJ420P].contains(AVPixelFormat(picture.format))
      && sound.map { sounds.contains($0.pointee.codecpar.pointee.codec_id) } != false
  }

  private func best(_ type: AVMediaType) -> Stream? {
    // Asked for the decoder too, it passes over streams that have none.
    var decoder: UnsafePointer<AVCodec>?
    let index = av_find_best_stream(context, type, -1, -1, &decoder, 0)
    return index < 0 ? nil : context?.pointee.streams[Int(index)]
  }

  private func tag(_ name: String) -> [UInt8] {
    av_dict_get(context?.pointee.metadata, name, nil, 0).map {
      Array(String(cString: $0.pointee.value).utf8)
    } ?? []
  }
}
