import CFFmpeg
import CofferMedia

/// A frame as it is meant to be seen, upright and with square pixels, and the filters that get it so.
struct View {
  let width: Int
  let height: Int
  private let isOnItsSide: Bool
  private let turns: [String]
  private let isHighRange: Bool

  /// - Parameter matrix: The nine numbers with which a container turns or mirrors the picture.
  init(_ frame: AVFrame, aspect: AVRational, matrix: UnsafePointer<Int32>?) {
    // The point (x, y) is shown at (ax + cy, bx + dy).
    let (a, b, c, d) = matrix.map { ($0[0], $0[1], $0[3], $0[4]) } ?? (1, 0, 0, 1)
    isOnItsSide = b.magnitude > a.magnitude
    let (across, down) = isOnItsSide ? (c, b) : (a, d)
    turns =
      (isOnItsSide ? ["transpose=cclock_flip"] : []) + (across < 0 ? ["hflip"] : [])
      + (down < 0 ? ["vflip"] : [])
    let stretch = aspect.num > 0 ? min(max(av_q2d(aspect), 0.1), 10) : 1
    let stored = (max(1, Int((Double(frame.width) * stretch).rounded())), Int(frame.height))
    (width, height) = isOnItsSide ? (stored.1, stored.0) : stored
    isHighRange = [AVCOL_TRC_ARIB_STD_B67, AVCOL_TRC_SMPTE2084].contains(frame.color_trc)
  }

  /// For a JPEG, which cannot say what its colours mean.
  var posterFilters: [String] {
    let toneMapping = [
      "zscale=t=linear:npl=100", "format=gbrpf32le", "zscale=p=bt709", "tonemap=mobius:desat=0",
      "zscale=t=bt709:m=bt709", "format=yuv444p",
    ]
    let canMap = isHighRange && avfilter_get_by_name("zscale") != nil
    return fitting(MediaJob.thumbnailSide, step: canMap ? 2 : 1) + (canMap ? toneMapping : [])
      + ["scale=out_color_matrix=bt601:out_range=pc", "format=yuvj420p"]
  }

  /// For H.264, which keeps the tags of the colours and leaves them to the browser.
  var filmFilters: [String] { fitting(1920, step: 2) + ["format=yuv420p"] }

  private func fitting(_ side: Int, step: Int) -> [String] {
    let scale = min(1, Double(side) / Double(max(width, height)))
    let sides = (isOnItsSide ? [height, width] : [width, height]).map {
      max(1, Int((Double($0) * scale).rounded()) / step) * step
    }
    return ["scale=\(sides[0]):\(sides[1])", "setsar=1"] + turns
  }
}
