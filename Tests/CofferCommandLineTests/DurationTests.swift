import Testing

@testable import CofferCommandLine

struct DurationTests {
  @Test(arguments: [
    ("0", 0), ("Immediately", 0), ("90s", 90), ("15m", 900), ("1h30m", 5400), ("2 days", 172_800),
    ("1w", 604_800),
  ])
  func aTimeIsRead(text: String, seconds: Int) throws {
    #expect(try Quantity.seconds(Array(text.utf8), for: "--for") == seconds)
  }

  @Test(arguments: ["", "15", "m", "-1m", "1.5h", "1h30", "٣m", "99999999999s", "9999w", "never"])
  func whatIsNoTimeIsRefused(text: String) {
    #expect(throws: UsageError.self) { try Quantity.seconds(Array(text.utf8), for: "--for") }
  }

  @Test func aTimeIsSaidInItsTwoLargestUnits() {
    #expect(
      [0, 60, 90, 90_061].map(Human.span)
        == ["0 seconds", "1 minute", "1 minute 30 seconds", "1 day 1 hour"])
  }
}
