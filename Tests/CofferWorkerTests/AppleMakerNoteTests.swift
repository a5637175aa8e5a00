import CofferTestSupport
import CofferWorker
import Testing

struct AppleMakerNoteTests {
  @Test func itIsNeverReadPastItsEnd() {
    var random = SeededGenerator(seed: 3)
    let head = Array("Apple iOS\0\0\u{1}MM\0\u{1}\0\u{11}".utf8)
    for size in 0..<200 {
      let note = Array((head + random.bytes(size).map { $0 < 200 ? 0 : $0 }).prefix(size))
      #expect(AppleMakerNote.pairing(in: note).count <= size)
    }
  }
}
