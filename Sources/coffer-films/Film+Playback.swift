import CFFmpeg
import CofferMedia

extension Film {
  /// A copy starts only at a key frame, so a seek has to wait for all that lies between two.
  private static let keyFrameGapLimit = 12 * Time.second

  /// - Parameter known: Its length in milliseconds, or zero.
  func playback(lasting known: Int) throws -> Playback {
    let milliseconds = known > 0 ? known : try milliseconds()
    let canCopy = picturesCanBeCopied(until: Time(milliseconds: milliseconds))
    return Playback(
      milliseconds: milliseconds, originalType: originalType,
      copyType: pictureCodec.flatMap { canCopy ? "video/mp4; codecs=\"\($0)\"" : nil },
      hasSound: sound != nil, isHighRange: video.pointee.codecpar.pointee.color_trc.isHighRange)
  }

  func make(_ segment: FilmSegment) throws -> [UInt8] {
    let (start, end) = (segment.milliseconds.lowerBound, segment.milliseconds.upperBound)
    let range = Time(milliseconds: start)..<Time(milliseconds: end)
    orientation.turn(clockwise: segment.turn)
    return switch segment.track {
    case .pictures: try PictureEncoder(of: self, in: range).segment()
    case .copiedPictures:
      try PictureCopier(film: self, range: range, isLast: segment.isLast).segment()
    case .sound: try SoundEncoder(of: self, in: range).segment()
    }
  }

  private var originalType: String? {
    // Browsers play a QuickTime film only if it is called MP4.
    let types: [MediaFormat: String] = [.mp4: "mp4", .quickTime: "mp4", .webm: "webm"]
    // They take the first track of each kind, even one that they cannot decode.
    guard let type = types[container.format], let pictureCodec,
      container.streams(of: AVMEDIA_TYPE_VIDEO).first == video,
      container.streams(of: AVMEDIA_TYPE_AUDIO).first == sound
    else { return nil }
    guard sound != nil else { return "video/\(type); codecs=\"\(pictureCodec)\"" }
    return soundCodec.map { "video/\(type); codecs=\"\(pictureCodec), \($0)\"" }
  }

  /// As RFC 6381 names it. Nil if browsers lack it, or if it is interlaced or mirrored,
  /// which some ignore.
  private var pictureCodec: String? {
    let codec = video.pointee.codecpar.pointee
    let depths = [AV_PIX_FMT_YUV420P: 8, AV_PIX_FMT_YUVJ420P: 8, AV_PIX_FMT_YUV420P10LE: 10]
    guard let depth = depths[AVPixelFormat(codec.format)],
      [AV_FIELD_UNKNOWN, AV_FIELD_PROGRESSIVE].contains(codec.field_order), !orientation.isMirrored
    else { return nil }
    func pair(_ number: some BinaryInteger, radix: Int = 10) -> String {
      String(("0" + String(max(0, number), radix: radix)).suffix(2))
    }
    switch codec.codec_id {
    case AV_CODEC_ID_H264 where depth == 8:
      return "avc1.\(pair(codec.profile & 0xff, radix: 16))00\(pair(codec.level, radix: 16))"
    case AV_CODEC_ID_HEVC:
      return "hvc1.\(codec.profile).\(codec.profile == 1 ? 6 : 4).L\(codec.level).B0"
    case AV_CODEC_ID_VP8: return "vp8"
    case AV_CODEC_ID_VP9: return "vp09.\(depth == 8 ? "00" : "02").10.\(pair(depth))"
    case AV_CODEC_ID_AV1: return "av01.0.\(pair(codec.level))M.\(pair(depth))"
    default: return nil
    }
  }

  private var soundCodec: String? {
    let names = [
      AV_CODEC_ID_AAC: "mp4a.40.2", AV_CODEC_ID_MP3: "mp3", AV_CODEC_ID_OPUS: "opus",
      AV_CODEC_ID_VORBIS: "vorbis", AV_CODEC_ID_FLAC: "flac", AV_CODEC_ID_AC3: "ac-3",
      AV_CODEC_ID_EAC3: "ec-3",
    ]
    return sound.flatMap { names[$0.pointee.codecpar.pointee.codec_id] }
  }

  private func picturesCanBeCopied(until end: Time) -> Bool {
    let aspect = av_guess_sample_aspect_ratio(container.context, video, nil)
    guard [.mp4, .quickTime, .webm, .matroska].contains(container.format),
      video.pointee.codecpar.pointee.codec_id != AV_CODEC_ID_VP8,
      aspect.num == 0 || aspect.num == aspect.den
    else { return false }
    // Matroska's index is read at the first seek.
    av_seek_frame(container.context, -1, 0, AVSEEK_FLAG_BACKWARD)
    var last: Time = 0
    for index in 0..<avformat_index_get_entries_count(video) {
      guard let entry = avformat_index_get_entry(video, index)?.pointee else { return false }
      // A film that was trimmed without being encoded anew has frames that are not to be shown.
      if entry.flags & AVINDEX_DISCARD_FRAME != 0 { return false }
      guard entry.flags & AVINDEX_KEYFRAME != 0, let time = time(entry.timestamp, in: video) else {
        continue
      }
      // A player waits for ever at a gap before the first.
      if time - last > (index == 0 ? .second / 5 : Self.keyFrameGapLimit) { return false }
      last = time
    }
    return end - last <= Self.keyFrameGapLimit
  }
}
