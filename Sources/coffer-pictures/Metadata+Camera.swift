import CofferWorker

extension Metadata {
  /// Its maker and model, or empty.
  var camera: String {
    cameraName(
      maker: self["Exif.Image.Make"] ?? self["Xmp.tiff.Make"] ?? "",
      model: self["Exif.Image.Model"] ?? self["Xmp.tiff.Model"] ?? "")
  }

  /// What both halves of a Live Photo carry.
  var pairing: [UInt8] { AppleMakerNote.pairing(in: bytes(of: "Exif.Photo.MakerNote")) }
}

/// Names the maker once, and without its legal form: `NIKON D700`, `OLYMPUS E-P1`, `Apple iPhone 11`.
func cameraName(maker: String, model: String) -> String {
  func words(_ text: String) -> [Substring] {
    text.split { $0.isWhitespace || $0.unicodeScalars.contains { $0.value < 32 } }
  }
  func plain(_ word: Substring) -> String { word.lowercased().filter(\.isLetter) }
  let legalWords: Set = [
    "ag", "camera", "co", "coltd", "company", "computer", "corp", "corporation", "electric",
    "electronics", "gmbh", "imaging", "inc", "ltd", "optical", "techwin",
  ]
  let brand = words(maker).prefix { !legalWords.contains(plain($0)) }
  let model = words(model)
  let isNamed = brand.contains { word in
    !plain(word).isEmpty && model.contains { plain($0).hasPrefix(plain(word)) }
  }
  return ((isNamed ? [] : Array(brand)) + model).joined(separator: " ")
}
