import CofferCleaning
import Testing

struct CleanFrameTests {
  private let slice: [UInt8] = [0x65, 1, 2, 0, 0, 3, 1]
  private let identifier = [UInt8](repeating: 7, count: 16)

  @Test func aCamcordersNoteKeepsItsDateAndLosesItsPosition() throws {
    func packet(_ count: UInt8, _ entries: [UInt8]) -> [UInt8] {
      let note = identifier + Array("MDPM".utf8) + [count] + entries
      return [0, 0, 1, 6, 5, 21 + 5 * count] + note + [0x80, 0, 0, 1] + slice
    }
    // Two zeros and a 1 are escaped.
    let date: [UInt8] = [0x18, 2, 0x20, 0x11, 5, 0x19, 9, 0, 0, 3, 1]
    let old = packet(4, date + [0xb1, 0x4e, 1, 1, 1, 0xb2, 1, 48, 1, 1])
    #expect(try CleanFrame.units(old[...], isHEVC: false, lengthSize: nil) == packet(2, date))
  }

  @Test(arguments: [[6], [39 << 1, 1]] as [[UInt8]])
  func aMakersMessageGoesAndTheStandardsStay(header: [UInt8]) throws {
    func packet(_ messages: [UInt8]) -> [UInt8] {
      let unit = messages.isEmpty ? [] : header + messages + [0x80]
      return (unit.isEmpty ? [] : [0, UInt8(unit.count)] + unit) + [0, 3, 2, 1, 9]
    }
    let makers: [UInt8] = [5, 25] + identifier + Array("48.8 2.29".utf8)
    for kept in [[6, 1, 0xc4], []] as [[UInt8]] {
      let clean = try CleanFrame.units(
        packet(makers + kept)[...], isHEVC: header.count == 2, lengthSize: 2)
      #expect(clean == packet(kept))
    }
  }

  @Test func aUnitLongerThanItsPacketIsRefused() {
    #expect(throws: NotUnderstood.self) {
      try CleanFrame.units([0, 9, 6, 5], isHEVC: false, lengthSize: 2)
    }
  }

  @Test func mpegLosesItsUserData() {
    let (header, picture): ([UInt8], [UInt8]) = ([0, 0, 1, 0xb3, 9], [0, 0, 1, 0, 9])
    let packet = header + [0, 0, 1, 0xb2] + Array("GPS".utf8) + picture
    #expect(CleanFrame.mpeg(packet[...]) == header + picture)
  }

  @Test func motionJPEGLosesWhatEachFieldCarries() throws {
    let scan: [UInt8] = [0xff, 0xda, 0, 2, 9, 0xff, 0xd9]
    let field: [UInt8] = [0xff, 0xd8, 0xff, 0xe4, 0, 5] + Array("GPS".utf8) + scan
    let clean: [UInt8] = [0xff, 0xd8] + scan
    #expect(try CleanFrame.jpeg(ArraySlice(field + [0] + field + [1])) == clean + clean)
  }
}
