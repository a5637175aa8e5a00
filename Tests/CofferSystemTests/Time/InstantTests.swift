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
