import CofferMedia
import CofferTestSupport
import CofferWorker
import Testing

struct PictureTagsTests {
  @Test(
    arguments: [
      (#"<r photoshop:DateCreated="2023-05-06T07:08:09.25+02:00"/>"#, "2023-05-06T07:08:09+02:00"),
      ("<exif:DateTimeOriginal>2023-05-06T07:08:09</exif:DateTimeOriginal>", "2023-05-06T07:08:09"),
      (#"<r photoshop:DateCreated="2023"/>"#, nil), ("exif:DateTimeOriginal", nil),
    ] as [(String, String?)])
  func datesInXMP(xmp: String, expected: String?) {
    #expect(PictureTags.taken(inXMP: Array(xmp.utf8))?.description == expected)
  }

  @Test func aMakerNoteIsNeverReadPastItsEnd() {
    var random = SeededGenerator(seed: 3)
    let head = Array("Apple iOS\0\0\u{1}MM\0\u{1}\0\u{11}".utf8)
    for size in 0..<200 {
      let note = Array((head + random.bytes(size).map { $0 < 200 ? 0 : $0 }).prefix(size))
      #expect(PictureTags.pairing(inEXIF: note).count <= size)
    }
  }
}
