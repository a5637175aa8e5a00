import CofferMedia
import CofferModel
import CofferSystem

/// How Google Takeout names its files and folders, in the languages of its users.
package enum TakeoutNames {
  /// A sidecar's name is cut to this many UTF-16 units, before its number and `.json`.
  package static let cutLength = 46

  private static let supplement = Array("supplemental-metadata".utf8)

  private static let albumFiles = folded(
    "metadata", "Metadaten", "métadonnées", "metadatos", "metadati", "metadades", "metadados",
    "metadane", "metagegevens", "metatiedot", "metaadatok", "метаданные", "метадані", "メタデータ",
    "메타데이터", "元数据", "中繼資料")

  /// Without the year.
  private static let yearFolders = folded(
    "Photos from ", "Fotos von ", "Fotos aus ", "Photos de ", "Fotos de ", "Fotos del ",
    "Foto dal ", "Foto del ", "Foto da ", "Foto's uit ", "Foto_s uit ", "Foto's van ",
    "Foto_s van ", "Zdjęcia z ", "Fotky z roku ", "Foton från ", "Bilder fra ", "Billeder fra ",
    "Фото ", " 年の写真", "年の写真", "년의 사진", " 年的照片", " 年的相片")

  /// The archive, the trash, the locked folder, and the films that Google could not read.
  private static let otherFolders = folded(
    "Archive", "Archiv", "Archives", "Archivo", "Archivio", "Arquivo", "Archief", "Archiwum",
    "Архив", "Trash", "Bin", "Papierkorb", "Corbeille", "Papelera", "Cestino", "Lixeira",
    "Prullenbak", "Kosz", "Корзина", "Locked Folder", "Gesperrter Ordner", "Dossier verrouillé",
    "Carpeta privada", "Failed Videos")

  private static func folded(_ names: String...) -> Set<[UInt8]> { Set(names.map(\.utf8.folded)) }

  package static func isAlbumFile(_ name: Name) -> Bool {
    let parts = FileName(name)
    return parts.ending == "json" && albumFiles.contains(parts.stem.folded)
  }

  package static func isYearFolder(_ name: Name) -> Bool {
    let words = name.bytes.filter { !(48...57).contains($0) }
    return name.bytes.count - words.count == 4 && yearFolders.contains(words.folded)
  }

  package static func isNeverAnAlbum(_ name: Name) -> Bool {
    isYearFolder(name) || otherFolders.contains(name.bytes.folded)
  }

  /// Without what is left of `.supplemental-metadata`, which may be just the dot.
  package static func withoutSupplement(_ stem: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    guard let dot = stem.lastIndex(of: UInt8(ascii: ".")),
      supplement.starts(with: stem[(dot + 1)...])
    else { return stem }
    return stem[..<dot]
  }

  /// Whether its name alone says that it is a picture's JSON sidecar.
  package static func isSidecar(_ name: Name) -> Bool {
    guard FileName.hasEnding(name, "json") else { return false }
    let stem = FileName(name).stem
    let bare = withoutSupplement(stem)
    return MediaFormat(namedBy: bare) != nil || stem.count - bare.count > ".supp".utf8.count
  }

  package static func isPicture(_ name: Name) -> Bool {
    MediaFormat.isLikely(named: name.bytes) || FileName.hasEnding(name, "mp")
  }

  /// Whether a file at this path is taken for a part of a Takeout.
  package static func isSign(_ path: some BidirectionalCollection<Name>) -> Bool {
    guard let name = path.last else { return false }
    return isSidecar(name) || path.dropLast().last.map(isYearFolder) == true
  }
}
