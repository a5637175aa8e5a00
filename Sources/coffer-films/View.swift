import CFFmpeg
import CofferMedia

/// A frame as it is meant to be seen, upright and with square pixels, and the filters that get it so.
struct View: Equatable {
  struct Size: Equatable {
    let width: Int
    let height: Int
  }

  let width: Int
  let height: Int
  private let orientation: Orientation
  private let isHighRange: Bool
  private let isInterlaced: Bool

  init(_ lent: Frame, aspect: AVRational, orientation: Orientation) {
    let frame = lent.pointee
    self.orientation = orientation
    let stretch = aspect.num > 0 ? min(max(av_q2d(aspect), 0.1), 10) : 1
    let stored = (max(1, Int((Double(frame.width) * stretch).rounded())), Int(frame.height))
    (width, height) = orientation.isOnItsSide ? (stored.1, stored.0) : stored
    isHighRange = frame.color_trc.isHighRange && avfilter_get_by_name("zscale") != nil
    // The filter needs three lines of each plane.
    isInterlaced = coffer_av_is_interlaced(lent) && min(frame.width, frame.height) >= 16
  }

  /// For a JPEG, which cannot say what its colours mean.
  var posterFilters: [String] {
    let side = MediaJob.thumbnailSide
    let size = size(within: Size(width: side, height: side), step: isHighRange ? 2 : 1)
    return filters(to: size) + ["scale=out_color_matrix=bt601:out_range=pc", "format=yuvj420p"]
  }

  /// Mapping tones takes several times as long as all else, so such a film is made smaller.
  var filmSize: Size {
    let side = isHighRange ? 1280 : 1920
    return size(within: Size(width: side, height: side), step: 2)
  }

  /// For H.264, which keeps the tags of the colours and leaves them to the browser.
  func filmFilters(into canvas: Size) -> [String] {
    let fitted = filmSize == canvas ? canvas : size(within: canvas, step: 2, enlarging: true)
    let bars = fitted == canvas ? [] : ["pad=\(canvas.width):\(canvas.height):-1:-1"]
    return filters(to: fitted) + ["format=yuv420p"] + bars
  }

  private func size(within bounds: Size, step: Int, enlarging: Bool = false) -> Size {
    let room = min(Double(bounds.width) / Double(width), Double(bounds.height) / Double(height))
    let scale = enlarging ? room : min(1, room)
    func side(_ side: Int) -> Int { max(1, Int((Double(side) * scale).rounded()) / step) * step }
    return Size(width: side(width), height: side(height))
  }

  private func filters(to size: Size) -> [String] {
    let sides =
      orientation.isOnItsSide ? "\(size.height):\(size.width)" : "\(size.width):\(size.height)"
    let toneMapping = [
      "zscale=t=linear:npl=100", "format=gbrpf32le", "zscale=p=bt709", "tonemap=mobius:desat=0",
      "zscale=t=bt709:m=bt709:r=tv", "format=yuv420p",
    ]
    return (isInterlaced ? ["yadif"] : []) + ["scale=\(sides)", "setsar=1"]
      + (isHighRange ? toneMapping : []) + orientation.filters
  }
}

extension AVColorTransferCharacteristic {
  /// HLG or PQ.
  var isHighRange: Bool { self == AVCOL_TRC_ARIB_STD_B67 || self == AVCOL_TRC_SMPTE2084 }
}
