import CFFmpeg
import CofferMedia
import CofferSystem

typealias Frame = UnsafeMutablePointer<AVFrame>
typealias Packet = UnsafeMutablePointer<AVPacket>
typealias Stream = UnsafeMutablePointer<AVStream>

/// The threads for a segment's pictures, which someone is waiting for.
let threadCount = min(coreCount, 8)

/// Lends `body` each frame that `next` has ready.
func drainFrames(from next: (Frame) -> Int32, to body: (Frame) throws -> Void) throws {
  var owner = av_frame_alloc()
  defer { av_frame_free(&owner) }
  let frame = try check(owner)
  while case let result = next(frame), result != coffer_av_again, result != coffer_av_end {
    if result == coffer_av_invalid { continue }
    try check(result)
    try body(frame)
    av_frame_unref(frame)
  }
}

/// Lends `body` each packet that `next` has ready, for as long as it returns true.
func drainPackets(from next: (Packet) -> Int32, while body: (Packet) throws -> Bool) throws {
  var owner = av_packet_alloc()
  defer { av_packet_free(&owner) }
  let packet = try check(owner)
  while case let result = next(packet), result != coffer_av_again, result != coffer_av_end {
    try check(result)
    guard try body(packet) else { return }
    av_packet_unref(packet)
  }
}

/// A frame that is kept beyond the call that lent it.
final class KeptFrame {
  let frame: Frame

  init(_ lent: Frame? = nil) throws {
    frame = try check(lent == nil ? av_frame_alloc() : av_frame_clone(lent))
  }

  deinit {
    var owner: Frame? = frame
    av_frame_free(&owner)
  }
}

/// The same for a packet.
final class KeptPacket {
  let packet: Packet

  init(_ lent: Packet) throws { packet = try check(av_packet_clone(lent)) }

  deinit {
    var owner: Packet? = packet
    av_packet_free(&owner)
  }
}

/// A decoder or an encoder. Given nil for its input, it gives up what it still holds.
final class Codec {
  let context: UnsafeMutablePointer<AVCodecContext>

  private init(
    _ codec: UnsafePointer<AVCodec>?, threads: Int, options: String,
    setUp: (inout AVCodecContext) throws -> Void
  ) throws {
    context = try check(avcodec_alloc_context3(check(codec)))
    context.pointee.thread_count = Int32(threads)
    try setUp(&context.pointee)
    try check(av_set_options_string(context, options, "=", ":"))
    try check(avcodec_open2(context, codec, nil))
  }

  convenience init(decoding stream: Stream, threads: Int) throws {
    let parameters = stream.pointee.codecpar
    try self.init(
      avcodec_find_decoder(check(parameters).pointee.codec_id), threads: threads, options: ""
    ) {
      try check(avcodec_parameters_to_context(&$0, parameters))
      $0.pkt_timebase = stream.pointee.time_base
      $0.max_pixels = Int64(MediaJob.pixelLimit)
    }
  }

  /// An encoder for frames like `frame`.
  convenience init(
    encoder name: String, options: String, like frame: AVFrame, timeBase: AVRational,
    rate: AVRational, threads: Int
  ) throws {
    try self.init(avcodec_find_encoder_by_name(name), threads: threads, options: options) {
      $0.time_base = timeBase
      if $0.codec_type == AVMEDIA_TYPE_AUDIO {
        var layout = frame.ch_layout
        try check(av_channel_layout_copy(&$0.ch_layout, &layout))
        ($0.sample_fmt, $0.sample_rate) = (AVSampleFormat(frame.format), frame.sample_rate)
      } else {
        ($0.width, $0.height, $0.pix_fmt) = (frame.width, frame.height, AVPixelFormat(frame.format))
        ($0.color_primaries, $0.color_trc) = (frame.color_primaries, frame.color_trc)
        ($0.colorspace, $0.color_range, $0.framerate) = (frame.colorspace, frame.color_range, rate)
      }
    }
  }

  deinit {
    var owner: UnsafeMutablePointer<AVCodecContext>? = context
    avcodec_free_context(&owner)
  }

  /// A damaged packet is passed over, as players do.
  func decode(_ packet: Packet?, to body: (Frame) throws -> Void) throws {
    avcodec_send_packet(context, packet)
    let next = { avcodec_receive_frame(self.context, $0) }
    try drainFrames(from: next) {
      coffer_av_settle_colours($0)
      try body($0)
    }
  }

  func encode(_ frame: Frame?, to body: (Packet) throws -> Void) throws {
    try check(avcodec_send_frame(context, frame))
    let next = { avcodec_receive_packet(self.context, $0) }
    try drainPackets(from: next) {
      try body($0)
      return true
    }
  }
}
