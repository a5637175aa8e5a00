import CFFmpeg

/// A chain of FFmpeg's filters, for pictures or for sound.
final class Filters {
  private var graph = avfilter_graph_alloc()
  private var source: UnsafeMutablePointer<AVFilterContext>?
  private var sink: UnsafeMutablePointer<AVFilterContext>?
  private let shape: String

  /// - Parameter frame: Like those that it will be given.
  init(_ chain: [String], for frame: AVFrame, timeBase: AVRational, threads: Int = 1) throws {
    shape = Self.shape(of: frame)
    let input = "time_base=\(timeBase.num)/\(timeBase.den):\(shape)"
    let buffer = frame.nb_samples > 0 ? "abuffer" : "buffer"
    let whole = ["\(buffer)@in=\(input)"] + chain + ["\(buffer)sink@out"]
    try check(graph).pointee.nb_threads = Int32(threads)
    try check(avfilter_graph_parse_ptr(graph, whole.joined(separator: ","), nil, nil, nil))
    try check(avfilter_graph_config(graph, nil))
    source = try check(avfilter_graph_get_filter(graph, "\(buffer)@in"))
    sink = try check(avfilter_graph_get_filter(graph, "\(buffer)sink@out"))
  }

  deinit { avfilter_graph_free(&graph) }

  /// The unit of the times of the frames that come out.
  var timeBase: AVRational { av_buffersink_get_time_base(sink) }

  /// A film may change its size or its channels at any frame, and then needs a new chain.
  func suits(_ frame: AVFrame) -> Bool { Self.shape(of: frame) == shape }

  /// Takes the frame's content. Given nil, it gives up what it still holds.
  func pass(_ frame: Frame?, to body: (Frame) throws -> Void) throws {
    try check(av_buffersrc_add_frame(source, frame))
    try drainFrames(from: { av_buffersink_get_frame(sink, $0) }, to: body)
  }

  private static func shape(of frame: AVFrame) -> String {
    if frame.nb_samples > 0 {
      let layout = frame.ch_layout
      let channels =
        layout.order == AV_CHANNEL_ORDER_NATIVE
        ? "channel_layout=0x\(String(layout.u.mask, radix: 16))" : "channels=\(layout.nb_channels)"
      return "sample_rate=\(frame.sample_rate):sample_fmt=\(frame.format):\(channels)"
    }
    let size = "video_size=\(frame.width)x\(frame.height):pix_fmt=\(frame.format)"
    guard coffer_av_filters_need_colours() else { return size }
    return size + ":colorspace=\(frame.colorspace.rawValue):range=\(frame.color_range.rawValue)"
  }
}
