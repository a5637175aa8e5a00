import CofferSystem

/// The workers' libraries say what a file is. A guess only settles which files `put` waits for, which
/// worker is asked first, and what to call a file that neither can read.
extension MediaFormat {
  private static let byEnding: [String: MediaFormat] = {
    let endings: [MediaFormat: String] = [
      .jpeg: "jpg jpeg jpe jfif", .png: "png", .gif: "gif", .webp: "webp", .heic: "heic heif hif",
      .avif: "avif", .tiff: "tif tiff", .bmp: "bmp", .jpegXL: "jxl", .otherPicture: "jp2",
      .raw:
        "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mrw nef nrw orf pef raf rw2 rwl sr2 srf srw x3f",
      .mp4: "mp4 m4v 3gp 3g2", .quickTime: "mov", .webm: "webm", .matroska: "mkv", .avi: "avi",
      .transportStream: "m2ts m2t", .programStream: "mpg mpeg vob", .asf: "wmv asf",
      .otherFilm: "flv mxf ogv",
    ]
    return Dictionary(
      uniqueKeysWithValues: endings.flatMap { format, list in
        list.split(separator: " ").map { (String($0), format) }
      })
  }()

  /// Films have these, but so have other files.
  private static let sharedEndings: Set = ["mts", "ts", "mod", "tod", "dv"]

  /// The format that a file's name promises.
  package init?(namedBy name: ArraySlice<UInt8>) {
    guard let format = Self.byEnding[Self.ending(of: name)] else { return nil }
    self = format
  }

  /// Whether the name alone makes it worth asking the workers at once.
  package static func isLikely(named name: ArraySlice<UInt8>) -> Bool {
    let ending = ending(of: name)
    return byEnding[ending] != nil || sharedEndings.contains(ending)
  }

  private static func ending(of name: ArraySlice<UInt8>) -> String {
    // macOS leaves such a companion beside each file that it copies to another file system.
    guard !name.starts(with: "._".utf8), let dot = name.lastIndex(of: UInt8(ascii: ".")) else {
      return ""
    }
    return name[(dot + 1)...].text.lowercased()
  }
}
