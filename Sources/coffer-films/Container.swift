import CFFmpeg
import CofferMedia
import CofferWorker

/// A file that FFmpeg's probe has taken for one in which films come. Only the parts that are needed
/// are fetched.
final class Container {
  /// By the first name of FFmpeg's demuxer. The others, which never see a file, are for sound,
  /// stills, text, playlists, devices and the cut scenes of games.
  private static let formats: [Substring: MediaFormat] = {
    let others = """
      flv live_flv ogg mxf dv rm ivr nut wtv gxf lxf ivf nsv nuv ty vivo dhav ifv bink smk flic swf \
      cine mlv r3d yuv4mpegpipe mpegvideo m4v h264 hevc vc1 obu av1 dirac dnxhd
      """
    var formats: [Substring: MediaFormat] = [
      "mov": .mp4, "matroska": .matroska, "avi": .avi, "mpegts": .transportStream,
      "mpeg": .programStream, "asf": .asf,
    ]
    for name in others.split(separator: " ") { formats[name] = .otherFilm }
    return formats
  }()
  private static let probeSize: UInt32 = 128 << 10
  /// Of 100. Up to this, FFmpeg itself warns that it may be mistaken.
  private static let doubtfulScore: Int32 = 25

  let format: MediaFormat
  let context: UnsafeMutablePointer<AVFormatContext>
  private let channel: Channel

  /// Nil if it is no such file, or too damaged to say what it holds.
  init?(of job: Job) throws {
    var head = [UInt8](repeating: 0, count: min(MediaFormat.signatureSize, job.request.size))
    guard !head.isEmpty else { return nil }
    try head.withUnsafeMutableBytes { try job.read(into: $0, at: 0) }
    // HEIC, AVIF and Canon's raw pictures come in an MP4's boxes, and may have tracks.
    let announced = MediaFormat(startingWith: head[...])
    if announced?.kind == .picture || head.dropFirst(4).starts(with: "ftypcrx ".utf8) { return nil }

    let channel = try Channel(job, writing: false)
    var demuxer: UnsafePointer<AVInputFormat>?
    let score = av_probe_input_buffer2(channel.context, &demuxer, "", nil, 0, Self.probeSize)
    guard score > Self.doubtfulScore, let demuxer,
      let probed = Self.formats[String(cString: demuxer.pointee.name).prefix { $0 != "," }]
    else { return nil }

    var context = avformat_alloc_context()
    try check(context).pointee.pb = channel.context
    guard avformat_open_input(&context, nil, demuxer, nil) >= 0, let context else { return nil }
    (self.channel, self.context) = (channel, context)
    switch probed {
    case .mp4: format = announced == .mp4 ? .mp4 : .quickTime
    case .matroska: format = announced == .webm ? .webm : .matroska
    default: format = probed
    }
  }

  deinit {
    var owner: UnsafeMutablePointer<AVFormatContext>? = context
    avformat_close_input(&owner)
  }

  /// The cover of a record is left out.
  func streams(of type: AVMediaType) -> [Stream] {
    let all = UnsafeBufferPointer(
      start: context.pointee.streams, count: Int(context.pointee.nb_streams))
    return all.compactMap(\.self).filter {
      $0.pointee.codecpar.pointee.codec_type == type
        && $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
    }
  }

  /// The first of some tags that the file has, or nothing.
  func tag(_ names: String...) -> String {
    let found = names.lazy.compactMap { av_dict_get(self.context.pointee.metadata, $0, nil, 0) }
    return found.first.map { String(cString: $0.pointee.value) } ?? ""
  }
}
