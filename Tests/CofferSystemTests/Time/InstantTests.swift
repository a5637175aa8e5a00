import CofferSystem
import Testing

struct InstantTests {
  @Test(
    arguments: [
      (0, "1970-01-01T00:00:00Z"), (-1, "1969-12-31T23:59:59Z"),
      (951_827_696, "2000-02-29T12:34:56Z"),
      (1 << 31, "2038-01-19T03:14:08Z"), (.min, "0001-01-01T00:00:00Z"),
      (.max, "9999-12-31T23:59:59Z"),
    ] as [(Int64, String)])
  func anyMomentCanBeWritten(seconds: Int64, expected: String) {
    let instant = Instant(seconds: seconds, nanoseconds: 999_999_999)
    #expect(instant.rfc3339 == expected)
    #expect(instant.local.wholeMatch(of: /\d{4,5}-\d\d-\d\d \d\d:\d\d/) != nil)
  }

  @Test(
    arguments: [
      ("1970-01-01Z", 0), ("2000-02-29T12:34:56Z", 951_827_696), ("2000-02-29 12:34Z", 951_827_640),
      ("2038-01-19T03:14:08Z", 1 << 31), ("9999-12-31T23:59:59Z", 253_402_300_799),
    ] as [(String, Int64)])
  func aTimeInUTCIsRead(text: String, seconds: Int64) {
    #expect(Instant(parsing: Array(text.utf8)) == Instant(seconds: seconds))
  }

  @Test func withoutAZItIsLocal() {
    #expect(Instant(parsing: Array("2031-05-17 18:30".utf8))?.local == "2031-05-17 18:30")
    #expect(Instant(parsing: Array("2031-12-17".utf8))?.local == "2031-12-17 00:00")
  }

  @Test(arguments: [
    "", "Z", "24h", "2031", "2031-5-17", "17-05-2031", "2031/05/17", "2031-05-17T", "2031-05-17 18",
    "2031-00-17", "2031-13-17", "2031-05-00", "2031-04-31", "2031-02-29", "2031-05-17 24:00",
    "2031-05-17 18:60", "2031-05-17 18:30:60", "2031-05-17T18:30+02", "2031-05-17ZZ", "-031-05-17",
  ])
  func whatIsNoTimeIsNotRoundedToOne(text: String) {
    #expect(Instant(parsing: Array(text.utf8)) == nil)
  }

  @Test func momentsAreOrderedToTheNanosecond() {
    #expect(Instant(seconds: 1) < Instant(seconds: 1, nanoseconds: 1))
    #expect(Instant(seconds: -1, nanoseconds: .max) < Instant(seconds: 0))
    #expect(Instant(seconds: 0, nanoseconds: .max).nanoseconds == 999_999_999)
  }

  @Test func addingStopsAtTheEnds() {
    #expect(
      Instant(seconds: 5, nanoseconds: 7).adding(seconds: -6)
        == Instant(seconds: -1, nanoseconds: 7))
    #expect(Instant(seconds: 1).adding(seconds: .max).seconds == .max)
    #expect(Instant(seconds: -1).adding(seconds: .min).seconds == .min)
  }
}
