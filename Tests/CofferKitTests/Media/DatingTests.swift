import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct DatingTests {
  @Test(arguments: [
    ("IMG-20190504-WA0001.jpg", "2019-05-04T12:00:00"),
    ("WhatsApp Image 2021-03-02 at 14.05.09 (1).jpeg", "2021-03-02T14:05:09"),
    ("WhatsApp Video 2021-03-02 at 2.05.09 PM.mp4", "2021-03-02T14:05:09"),
    ("signal-2022-11-30-181502.jpg", "2022-11-30T18:15:02"),
    ("signal-2022-11-30-18-15-02-123-2.jpg", "2022-11-30T18:15:02"),
    ("photo_2020-07-08_09-10-11.jpg", "2020-07-08T09:10:11"),
    ("photo_12@08-07-2020_09-10-11.jpg", "2020-07-08T09:10:11"),
    ("Screenshot_20230102-030405_Maps.png", "2023-01-02T03:04:05"),
    ("Screenshot from 2023-01-02 03-04-05.png", "2023-01-02T03:04:05"),
    ("Screenshot 2023-01-02 030405.png", "2023-01-02T03:04:05"),
    ("Screenshot 2023-01-02 at 12.04.05\u{202f}AM.png", "2023-01-02T00:04:05"),
    ("Bildschirmfoto 2023-01-02 um 13.04.05.png", "2023-01-02T13:04:05"),
    ("VID_20180101_235959.mp4", "2018-01-01T23:59:59"),
    ("PXL_20220601_120000123.MP.jpg", "2022-06-01T12:00:00Z"),
    ("20170809101112.jpg", "2017-08-09T10:11:12"),
    ("1985-06-01 Wedding.tif", "1985-06-01T12:00:00"),
    ("received_1562345678901.jpeg", nil),
    ("IMG_20190230.jpg", nil),
    ("IMG_20990101.jpg", nil),
    ("DSC120190504.jpg", nil),
    ("a20190504b-1c2d-4e5f-8a9b-0c1d2e3f4a5b.jpg", nil),
    ("19980312_10152345678901234_123456789_n.jpg", nil),
  ])
  func aNameTellsItsDate(name: String, expected: String?) {
    let time = CaptureTime(inName: ArraySlice(name.utf8), notAfter: Instant(seconds: 1_800_000_000))
    #expect(time?.description == expected)
  }

  @Test(arguments: [
    ("2019-05-04", "2019-05-04T12:00:00"), ("2019-05-04 16:30", "2019-05-04T16:30:00"),
    ("2019-05-04T16:30+02:00", "2019-05-04T16:30:00+02:00"),
    ("1970-01-01T00:00:00Z", "1970-01-01T00:00:00Z"), ("2019-05-04 16:30:00 pm", nil),
    ("2019-02-30", nil), ("2019", nil), ("", nil),
  ])
  func aTypedTimeIsReadOrRefused(text: String, expected: String?) {
    #expect(CaptureTime(typed: Array(text.utf8))?.description == expected)
  }

  @Test func aSidecarBeatsTheCameraOnlyWhereItIsACorrection() {
    func dating(_ hours: Int64, _ source: Dating.Source) -> Dating {
      Dating(CaptureTime(reading: 1_500_000_000 + hours * 3600, zone: .unknown), from: source)
    }
    func best(_ all: Dating...) -> Dating.Source? { Dating.best(of: all)?.source }
    #expect(best(dating(0, .camera), dating(-14, .sidecar)) == .camera)
    #expect(best(dating(0, .camera), dating(-9000, .sidecar)) == .sidecar)
    #expect(best(dating(0, .name), dating(1, .sidecar)) == .sidecar)
    #expect(best(dating(0, .correction), dating(-9000, .sidecar)) == .correction)
  }

  @Test func theDateOfANameOutlastsTheNameAndYieldsToTheCamera() throws {
    let vault = try TestDevice().create()
    try vault.media(Studio.photo(), at: "IMG-20190504-WA0001.jpg")
    try vault.move(["IMG-20190504-WA0001.jpg"], to: "Beach.jpg")
    #expect(try vault.item(at: "Beach.jpg").media?.taken?.description == "2019-05-04T12:00:00")
    let media = try vault.media(Studio.photo(taken: "2001:02:03 04:05:06"), at: "20190504.jpg")
    #expect(media.taken?.description == "2001-02-03T04:05:06")
  }

  @Test func findingsOfEitherFormatAreReadBack() throws {
    let facts = MediaFacts.made(taken: "2019-05-04T16:30-05:00") {
      ($0.camera, $0.motion, $0.likeness) = ("Ünï 1", 7..<99, .max)
      $0.position = Position(latitude: -90, longitude: 180)
    }
    #expect(try Findings(decoding: Findings(facts).encoded[...]) == Findings(facts))
    #expect(try Findings(decoding: []) == Findings(nil, edition: 0))
    let old = try Findings(decoding: [1, 64, 32, 0, 0, 1, 0])
    #expect(old.isOutdated && old.facts?.width == 64 && old.facts?.suitsBrowsers == true)
  }
}
