import CofferSystem
import CofferTestSupport
import Testing

struct WholePagesTests {
  @Test func everyByteIsPassedOnInOrderAndInWholePages() {
    var random = SeededGenerator(seed: 1)
    let sizes =
      [0, 1, 4095, 4096, 0, 8192, 4097] + (0..<40).map { _ in random.number(below: 9000) }
    var (pages, given, passed) = (WholePages(), [UInt8](), [UInt8]())
    for size in sizes {
      let bytes = random.bytes(size)
      given += bytes
      pages.add(bytes) {
        #expect($0.count.isMultiple(of: 4096))
        passed += $0
      }
      #expect(pages.rest.count < 4096 && passed + pages.rest == given)
    }
  }
}
