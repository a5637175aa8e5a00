import CofferMedia

extension [UInt8] {
  /// The usual extension of a file that begins so, for one that comes with no name.
  var fileExtension: String {
    switch MediaFormat(startingWith: self[...]) {
    case nil: starts(with: "%PDF-".utf8) ? "pdf" : "bin"
    case .jpeg: "jpg"
    case .quickTime: "mov"
    case .matroska: "mkv"
    case let format?: String(format.mimeType.drop { $0 != "/" }.dropFirst())
    }
  }
}
