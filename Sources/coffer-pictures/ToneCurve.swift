import Glibc

/// Brings light of high range within that of an ordinary screen, as Chromium does: by the reference
/// white operator of SMPTE ST 2094-50. Light counts in multiples of a sheet of white paper.
///
/// Up to that white it is dimmed evenly, by half at most. The rest follows a quadratic Bézier curve
/// that ends with the peak at 1.
struct ToneCurve {
  /// In cd/m², by ITU-R BT.2408.
  static let paperWhite: Float = 203
  /// In cd/m². It is what a picture is taken to reach unless it says.
  static let usualPeak: Float = 1000

  private let peak: Float
  private let white: Float
  private let control: (x: Float, y: Float)

  /// - Parameter peak: In cd/m².
  init(peak: Float) {
    self.peak = max(peak / Self.paperWhite, 1)
    white = 1 - 0.5 * min(log2(self.peak) / log2(Self.usualPeak / Self.paperWhite), 1)
    control = (0.35 + 0.65 / white, 0.35 * white + 0.65)
  }

  /// What to multiply a colour by, given the brightest of its three bands.
  func gain(at light: Float) -> Float {
    if light <= 1 { return white }
    if light >= peak { return 1 / light }
    let (a, b) = (1 - 2 * control.x + peak, 2 * (control.x - 1))
    let t = 2 * (light - 1) / (b + max(b * b + 4 * a * (light - 1), 0).squareRoot())
    return ((1 - t) * (1 - t) * white + 2 * t * (1 - t) * control.y + t * t) / light
  }
}
