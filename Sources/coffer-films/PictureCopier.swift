import CFFmpeg
import CofferMedia

/// Makes a segment of a film's own pictures, as ``FilmSegment/Track/copiedPictures`` describes it.
struct PictureCopier {
  let film: Film
  let range: Range<Time>
  let isLast: Bool

  func segment() throws -> [UInt8] {
    let (packets, end) = try gather()
    guard !packets.isEmpty else { return [] }
    // Not every container says when a frame is decoded. The times of showing serve, in rising order
    // and made earlier. The floor keeps that amount the same from one segment to the next.
    let shown = packets.map(\.packet.pointee.pts)
    let rising = shown.sorted()
    let delay = zip(rising, shown).map(-).reduce(Time.second / 2, max)
    for (kept, time) in zip(packets, rising) { kept.packet.pointee.dts = time - delay }
    let fragment = try Fragment(unit: Time.unit) { target in
      let codec = try check(target.pointee.codecpar)
      try check(avcodec_parameters_copy(codec, film.video.pointee.codecpar))
      // Safari takes HEVC only under the name "hvc1".
      codec.pointee.codec_tag = codec.pointee.codec_id == AV_CODEC_ID_HEVC ? 0x3163_7668 : 0
      try check(coffer_av_set_display_matrix(target, film.orientation.matrix))
    }
    return try fragment.bytes(holding: packets, until: end - delay)
  }

  /// The packets with their times of showing, and the first such time of the next segment.
  private func gather() throws -> (packets: [KeptPacket], end: Time) {
    var packets: [KeptPacket] = []
    var lastKeyFrame = 0
    try film.packets(of: film.video, in: range) { packet in
      let time = try check(film.time(packet.pointee.pts, in: film.video))
      guard isLast || time <= range.upperBound else { return false }
      if packet.pointee.flags & AV_PKT_FLAG_KEY != 0 {
        if time <= range.lowerBound { packets = [] }
        lastKeyFrame = packets.count
      }
      packet.pointee.pts = time
      packets.append(try KeptPacket(packet))
      return true
    }
    if isLast { return (packets, range.upperBound) }
    let end = packets[lastKeyFrame...].map(\.packet.pointee.pts).min()
    return (Array(packets[..<lastKeyFrame]), end ?? range.upperBound)
  }
}
