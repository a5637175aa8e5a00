import Glibc

/// Turns stated colours into sRGB, by way of linear light with the primaries of ITU-R BT.2020.
struct ColourConversion {
  private typealias Colour = (red: Float, green: Float, blue: Float)
  private typealias Matrix = (Colour, Colour, Colour)

  private static let wideToSRGB: Matrix = (
    (1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)
  )
  /// The bytes of sRGB, for even steps of light from 0 to 1.
  private static let encoded: [UInt8] = (0..<8192).map { step in
    let light = Float(step) / 8191
    let signal = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055
    return UInt8(255 * signal + 0.5)
  }

  /// Light, for the upper twelve bits of a band.
  private let light: [Float]
  private let toWide: Matrix
  private let isSceneLight: Bool
  private let curve: ToneCurve

  init(from colours: StatedColours) {
    light = (0..<4096).map { colours.transfer.light(of: Float($0) / 4095) }
    toWide =
      switch colours.primaries {
      case .sRGB: ((0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956))
      case .displayP3:
        ((0.7538, 0.1986, 0.0476), (0.0457, 0.9418, 0.0125), (-0.0012, 0.0176, 0.9836))
      case .bt2020: ((1, 0, 0), (0, 1, 0), (0, 0, 1))
      }
    isSceneLight = colours.transfer == .hybridLogGamma
    curve =
      switch colours.transfer {
      case .linear, .sRGB: ToneCurve(peak: ToneCurve.paperWhite)
      case .perceptualQuantizer: ToneCurve(peak: colours.peak ?? ToneCurve.usualPeak)
      case .hybridLogGamma: ToneCurve(peak: ToneCurve.usualPeak)
      }
  }

  /// - Parameter deep: Rendered with 16 bits for each band.
  func apply(to deep: Image) -> Rendering? {
    let rows = deep.withPixels(of: UInt16.self) { bands in
      FileBytes { count in
        guard let rows = malloc(bands.count)?.assumingMemoryBound(to: UInt8.self) else {
          return nil
        }
        while count < bands.count {
          let colour = convert(bands[count], bands[count + 1], bands[count + 2])
          rows[count] = Self.encode(colour.red)
          rows[count + 1] = Self.encode(colour.green)
          rows[count + 2] = Self.encode(colour.blue)
          count += 3
        }
        return UnsafeMutableRawPointer(rows)
      }
    }
    return rows.flatMap { Image(rows: $0, size: deep.size) }.map { Rendering(image: $0) }
  }

  private func convert(_ red: UInt16, _ green: UInt16, _ blue: UInt16) -> Colour {
    let wide = Self.multiply(
      toWide, (light[Int(red >> 4)], light[Int(green >> 4)], light[Int(blue >> 4)]))
    var gain: Float = 1
    if isSceneLight {
      // What a display of the usual peak makes of it, by ITU-R BT.2100.
      let luminance = 0.2627 * wide.red + 0.6780 * wide.green + 0.0593 * wide.blue
      gain = ToneCurve.usualPeak / ToneCurve.paperWhite * pow(max(luminance, 0), 0.2)
    }
    gain *= curve.gain(at: gain * max(wide.red, wide.green, wide.blue))
    return Self.multiply(Self.wideToSRGB, (gain * wide.red, gain * wide.green, gain * wide.blue))
  }

  private static func multiply(_ matrix: Matrix, _ colour: Colour) -> Colour {
    func mix(_ row: Colour) -> Float {
      row.red * colour.red + row.green * colour.green + row.blue * colour.blue
    }
    return (mix(matrix.0), mix(matrix.1), mix(matrix.2))
  }

  private static func encode(_ light: Float) -> UInt8 {
    light > 0 ? encoded[Int(min(light, 1) * 8191 + 0.5)] : 0
  }
}

extension StatedColours.Transfer {
  /// By ITU-R BT.2100 and IEC 61966-2-1. White paper is 1, but for HLG the peak is.
  fileprivate func light(of signal: Float) -> Float {
    switch self {
    case .linear: return signal
    case .sRGB: return signal <= 0.04045 ? signal / 12.92 : pow((signal + 0.055) / 1.055, 2.4)
    case .perceptualQuantizer:
      let root: Float = pow(signal, 1 / 78.84375)
      let ratio: Float = max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
      return 10_000 / ToneCurve.paperWhite * pow(ratio, 1 / 0.15930176)
    case .hybridLogGamma:
      if signal <= 0.5 { return signal * signal / 3 }
      return (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    }
  }
}
