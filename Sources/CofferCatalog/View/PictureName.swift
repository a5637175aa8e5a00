import CofferModel
import CofferSystem

/// What a picture's name says of the others in its folder.
package struct PictureName {
  /// What Google Photos adds, in the languages of its users, and what Lightroom and Android's editors do.
  package static let editMarks = [
    "-edited", "-bearbeitet", "-modifié", "-editado", "-editada", "-ha editado", "-editat",
    "-modificato", "-bewerkt", "-edytowane", "-redigerad", "-redigeret", "-redigert", "-muokattu",
    "-upraveno", "-измененный", "-編集済み", "-수정됨", "-已修改", "_edited", "-edit", "~2",
  ].map { $0.utf8.folded }

  /// What Google's camera adds to the files of one shot.
  private static let cameraMarks = [".raw-01.mp.cover", ".raw-01.cover", ".raw-02.original", ".mp"]
    .map { Array($0.utf8) }

  /// Folded, and without its ending and those marks.
  let base: ByteString
  let isEdited: Bool
  /// Whether it says that a film belongs to it.
  let isMotion: Bool

  init(_ title: Name) {
    let dot = title.bytes.lastIndex(of: UInt8(ascii: ".")) ?? title.bytes.endIndex
    var stem = title.bytes[..<dot].folded[...]
    func drop(_ marks: [[UInt8]]) -> Bool {
      let mark = marks.first { $0.last == stem.last && stem.suffix($0.count).elementsEqual($0) }
      stem = stem.dropLast(mark?.count ?? 0)
      return mark != nil
    }
    // A second picture of one name is a(1).jpg, and its edited version a-edited(1).jpg.
    let opening = stem.last == UInt8(ascii: ")") ? stem.lastIndex(of: UInt8(ascii: "(")) : nil
    let number = stem[(opening ?? stem.endIndex)...]
    stem = stem.dropLast(number.count)
    var isEdited = drop(Self.editMarks)
    isMotion = drop(Self.cameraMarks) || stem.starts(with: "mvimg_".utf8)
    // An iPhone's edit of IMG_1234 is IMG_E1234.
    if stem.starts(with: "img_e".utf8), stem.dropFirst(5).allSatisfy({ (48...57).contains($0) }) {
      (stem, isEdited) = (stem.prefix(4) + stem.dropFirst(5), true)
    }
    (base, self.isEdited) = (ByteString(stem + number), isEdited)
  }
}
