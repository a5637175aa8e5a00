import CofferCleaning
import CofferKitTestSupport

extension Parser {
  /// What copies pictures and films' packets without their positions.
  static let cleaning = [
    Parser(
      "clean-picture",
      seeds: try [Studio.photo(taken: "2020:01:31 10:00:00", pairing: "pair")]
        + [
          "png", "webp", "gif", "tif", "tif[compression=jpeg,tile,tile-width=16,tile-height=16]",
          "avif",
        ].map {
          try Studio().picture($0)
        }
    ) { _ = try CleanPicture.copy(of: $0[...], taken: "2020-01-31T10:00:00Z") },
    Parser(
      "clean-frame",
      seeds: [
        [0, 0, 1, 6, 5, 26] + [UInt8](repeating: 7, count: 16) + Array("MDPM".utf8)
          + [1, 0xb1, 0, 0, 3, 0, 0, 0x80, 0, 0, 1, 0xb2, 9],
        [0, 6, 78, 1, 5, 1, 7, 0x80], try Studio.photo(),
      ]
    ) { bytes in
      for isHEVC in [false, true] {
        for size in [nil, 2] {
          _ = try? CleanFrame.units(bytes[...], isHEVC: isHEVC, lengthSize: size)
        }
      }
      _ = CleanFrame.mpeg(bytes[...])
      _ = try CleanFrame.jpeg(bytes[...])
    },
  ]
}
