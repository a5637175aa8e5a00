import CFFmpeg
import CofferMedia

/// A fragmented MP4 of one track, as browsers' Media Source takes it.
final class Fragment {
  private var context: UnsafeMutablePointer<AVFormatContext>?
  private let stream: Stream
  private let unit: AVRational

  /// - Parameters:
  ///   - unit: Of the packets' times.
  ///   - describe: Says what the track holds.
  init(unit: AVRational, describe: (Stream) throws -> Void) throws {
    try check(avformat_alloc_output_context2(&context, nil, "mp4", nil))
    (stream, self.unit) = (try check(avformat_new_stream(context, nil)), unit)
    stream.pointee.time_base = unit
    try describe(stream)
    // Together these keep the times as they are given.
    let options = "movflags=empty_moov+default_base_moof+frag_custom+frag_discont+skip_trailer"
    try check(av_set_options_string(context, options + ":use_editlist=0", "=", ":"))
    context?.pointee.avoid_negative_ts = 0
  }

  convenience init(from encoder: Codec) throws {
    try self.init(unit: encoder.context.pointee.time_base) {
      try check(avcodec_parameters_from_context($0.pointee.codecpar, encoder.context))
    }
  }

  deinit { avformat_free_context(context) }

  /// - Parameter end: When the packet after the last would be decoded.
  func bytes(holding packets: [KeptPacket], until end: Int64) throws -> [UInt8] {
    let context = try check(context)
    try check(avio_open_dyn_buf(&context.pointee.pb))
    let outcome = Result { try write(packets.map(\.packet), until: end) }
    var buffer: UnsafeMutablePointer<UInt8>?
    let count = avio_close_dyn_buf(context.pointee.pb, &buffer)
    context.pointee.pb = nil
    defer { av_free(buffer) }
    try outcome.get()
    return Array(UnsafeBufferPointer(start: buffer, count: Int(count)))
  }

  private func write(_ packets: [Packet], until end: Int64) throws {
    try check(avformat_write_header(context, nil))
    let lead = av_rescale_q(Int64(FilmSegment.lead), av_make_q(1, 1), unit)
    let ends = packets.dropFirst().map(\.pointee.dts) + [end]
    for (packet, end) in zip(packets, ends) {
      packet.pointee.duration = max(1, end - packet.pointee.dts)
      packet.pointee.pts += lead
      packet.pointee.dts += lead
      packet.pointee.stream_index = stream.pointee.index
      av_packet_rescale_ts(packet, unit, stream.pointee.time_base)
      try check(av_write_frame(context, packet))
    }
    try check(av_write_trailer(context))
  }
}
