import CFFmpeg
import CofferCleaning
import CofferMedia
import CofferSystem
import CofferWorker

/// Copies a film's pictures and sound into a new container, and so leaves its position behind: in
/// tags and boxes, in tracks of data or subtitles, and in a cover. Nothing is encoded again.
final class Remuxer {
  private struct Track {
    let source: Stream
    let target: Stream
    /// When the last packet is decoded, and what is added to times since the film's clock jumped back.
    var lastTime: Int64?
    var shift: Int64 = 0
  }

  private static let harmlessTags =
    ["creation_time", "date", "language", "make", "model"]
    + ["com.android.manufacturer", "com.android.model", "com.samsung.android.utc_offset"]
    + ["creationdate", "make", "model", "content.identifier"].map { "com.apple.quicktime.\($0)" }

  private let container: Container
  private let channel: Channel
  private var output: UnsafeMutablePointer<AVFormatContext>?
  /// By the index of each one's source.
  private var tracks: [Int32: Track] = [:]
  private var hasWritten = false
  private var options: OpaquePointer?

  init(of container: Container, for job: Job) throws {
    var arguments = ByteReader(job.request.arguments)
    var head = [UInt8](repeating: 0, count: min(256, job.request.size))
    try head.withUnsafeMutableBytes { try job.read(into: $0, at: 0) }
    self.container = container
    channel = try Channel(job, writing: true)
    let muxer = try Muxer(arguments.choice(), for: container, startingWith: head)
    try check(avformat_alloc_output_context2(&output, nil, muxer.name, nil))
    try check(av_dict_parse_string(&options, muxer.options, "=", ":", 0))
  }

  deinit {
    av_dict_free(&options)
    avformat_free_context(output)
  }

  func run() throws {
    let (input, output) = (container.context, try check(self.output))
    try check(avformat_find_stream_info(input, nil))
    output.pointee.pb = channel.context
    // The same film always gives the same bytes, and Dolby Vision is kept.
    output.pointee.flags |= AVFMT_FLAG_BITEXACT
    output.pointee.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL
    input.pointee.flags |= AVFMT_FLAG_GENPTS
    try copyTags(of: input.pointee.metadata, to: &output.pointee.metadata)
    // AVI is read with the one name, and written with the other.
    if String(cString: output.pointee.oformat.pointee.name) == "avi",
      let time = av_dict_get(output.pointee.metadata, "creation_time", nil, 0)
    {
      try check(av_dict_set(&output.pointee.metadata, "date", time.pointee.value, 0))
    }
    try addTracks(to: output)
    try check(avformat_write_header(output, &options))
    try drainPackets(
      from: { av_read_frame(input, $0) },
      while: {
        try write($0)
        return true
      })
    // A container whose index is lost gives no packets, and no error.
    guard hasWritten else { throw Refusal() }
    try check(av_write_trailer(output))
  }

  private func addTracks(to output: UnsafeMutablePointer<AVFormatContext>) throws {
    for type in [AVMEDIA_TYPE_VIDEO, AVMEDIA_TYPE_AUDIO] {
      let all = container.streams(of: type)
      // An iPhone's spatial sound is unknown to FFmpeg, and comes with a plain track.
      let known = all.filter { $0.pointee.codecpar.pointee.codec_id != AV_CODEC_ID_NONE }
      guard all.isEmpty || !known.isEmpty else { throw Refusal() }
      for source in known {
        tracks[source.pointee.index] = Track(
          source: source, target: try twin(of: source, in: output))
      }
    }
  }

  private func twin(of source: Stream, in output: UnsafeMutablePointer<AVFormatContext>) throws
    -> Stream
  {
    let target = try check(avformat_new_stream(output, nil))
    let codec = try check(target.pointee.codecpar)
    try check(avcodec_parameters_copy(codec, source.pointee.codecpar))
    try check(coffer_av_copy_side_data(target, source))
    // Apple's players go by the tag, but one container's tag may mean nothing in another.
    let tags = output.pointee.oformat.pointee.codec_tag
    if av_codec_get_id(tags, codec.pointee.codec_tag) != codec.pointee.codec_id {
      codec.pointee.codec_tag = 0
    }
    target.pointee.time_base = source.pointee.time_base
    target.pointee.avg_frame_rate = source.pointee.avg_frame_rate
    // A writer refuses a stream whose container and codec disagree on this.
    let aspect = av_guess_sample_aspect_ratio(container.context, source, nil)
    (target.pointee.sample_aspect_ratio, codec.pointee.sample_aspect_ratio) = (aspect, aspect)
    target.pointee.disposition = source.pointee.disposition
    try copyTags(of: source.pointee.metadata, to: &target.pointee.metadata)
    return target
  }

  private func copyTags(of source: OpaquePointer?, to target: inout OpaquePointer?) throws {
    for name in Self.harmlessTags {
      guard let tag = av_dict_get(source, name, nil, 0) else { continue }
      try check(av_dict_set(&target, name, tag.pointee.value, 0))
    }
  }

  private func write(_ packet: Packet) throws {
    let index = packet.pointee.stream_index
    guard var track = tracks[index] else { return }
    try removeNotes(from: packet, of: track.source.pointee.codecpar.pointee)
    let unit = track.target.pointee.time_base
    av_packet_rescale_ts(packet, track.source.pointee.time_base, unit)
    keepRising(&packet.pointee, in: &track, second: av_rescale_q(1, av_make_q(1, 1), unit))
    (tracks[index], hasWritten) = (track, true)
    packet.pointee.stream_index = track.target.pointee.index
    try check(av_interleaved_write_frame(output, packet))
  }

  /// A container takes only rising times. A camcorder's clock starts again with each scene.
  private func keepRising(_ packet: inout AVPacket, in track: inout Track, second: Int64) {
    guard packet.dts != coffer_av_no_time else { return }
    var time = packet.dts &+ track.shift
    if let last = track.lastTime, time <= last {
      let next = last &+ max(1, last &- time > second ? packet.duration : 1)
      if last &- time > second { track.shift &+= next &- time }
      time = next
    }
    if packet.pts != coffer_av_no_time { packet.pts = max(packet.pts &+ track.shift, time) }
    (packet.dts, track.lastTime) = (time, time)
  }

  private func removeNotes(from packet: Packet, of codec: AVCodecParameters) throws {
    guard codec.codec_type == AVMEDIA_TYPE_VIDEO, packet.pointee.size > 0 else { return }
    let old = ArraySlice(
      UnsafeBufferPointer(start: packet.pointee.data, count: Int(packet.pointee.size)))
    let setup = UnsafeBufferPointer(start: codec.extradata, count: Int(codec.extradata_size))
    let new: [UInt8]?
    switch codec.codec_id {
    case AV_CODEC_ID_H264, AV_CODEC_ID_HEVC:
      // An MP4's setup says how long its lengths are. That of a stream with start codes starts with one.
      let isHEVC = codec.codec_id == AV_CODEC_ID_HEVC
      let sizes = setup.starts(with: [0, 0]) ? nil : setup.dropFirst(isHEVC ? 21 : 4).first
      new = try? CleanFrame.units(old, isHEVC: isHEVC, lengthSize: sizes.map { Int($0 & 3) + 1 })
    case AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4:
      new = CleanFrame.mpeg(old)
    case AV_CODEC_ID_MJPEG: new = try? CleanFrame.jpeg(old)
    default: return
    }
    guard let new else { throw Refusal() }
    try check(av_packet_make_writable(packet))
    if new.count > old.count { try check(av_grow_packet(packet, Int32(new.count - old.count))) }
    packet.pointee.data.update(from: new, count: new.count)
    av_shrink_packet(packet, Int32(new.count))
  }
}
