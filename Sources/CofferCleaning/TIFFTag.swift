/// The tags of TIFF 6, EXIF 2.32 and DNG 1.7.
enum TIFFTag {
  static let compression = 259
  static let interpretation = 262
  static let subdirectories = 330
  static let xmp = 700
  static let exif = 0x8769
  static let makerNote = 0x927c
  static let interoperability = 0xa005
  static let dngVersion = 50706

  /// Each says where strips or tiles start, and is paired with the tag of their sizes.
  static let pixelPlaces = [273: 279, 324: 325]

  /// Of Apple's maker note: a Live Photo's identifier, and two numbers that say how bright HDR is.
  static let ofApple: Set = [17, 33, 48]

  /// Whether it is plain data about pixels, colours, the camera, the exposure or the time.
  static func isHarmless(_ tag: Int) -> Bool {
    switch tag {
    // The pixels' layout and colours, maker and model, software, date, artist, and copyright.
    case 254...266, 271, 272, 274, 277...284, 290...297, 301, 305, 306, 315, 317...323, 325, 332,
      334, 338...342, 347, 529...532, 33421, 33422, 33432, 34675:
      true
    // The exposure, dates, flash and focal length.
    case 0x829a, 0x829d, 0x8822, 0x8827, 0x8830...0x8835, 0x9000...0x9004, 0x9010...0x9012, 0x9101,
      0x9102, 0x9201...0x920a, 0x9290...0x9292:
      true
    // The colour space, size, sensor, scene and lens.
    case 0xa000...0xa003, 0xa20e...0xa210, 0xa215, 0xa217, 0xa300...0xa302, 0xa401...0xa40a, 0xa40c,
      0xa432...0xa434, 0xa500:
      true
    // How to develop a DNG, without the maker's private data and the file that it was made from.
    case 50706...50734, 50736...50739, 50741, 50778...50780, 50829...50834, 50879, 50931...50942,
      50964, 50965, 50970, 50974, 50975, 50981, 50982, 51008, 51009, 51022, 51041, 51089...51091,
      51107...51110, 51125, 52525, 52526, 52528...52538, 52543, 52544, 52547...52555:
      true
    default: false
    }
  }
}
