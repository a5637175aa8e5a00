import CofferCredentials
import CofferSystem
import Testing

@Suite struct ExpiryTests {
  @Test(arguments: [
    "04/31", "4/31", "04 / 31", "0431", "04/2031", "2031-04", "2031/4", "203104", "042031",
    "April 2031", "apr 31", " 04-31\n",
  ])
  func aMonthIsRead(text: String) { #expect(Expiry(parsing: text)?.description == "2031-04") }

  @Test(arguments: [
    "2031-04-30", "2031/4/30", "20310430", "30.04.2031", "30/04/31", "4/30/2031", "30 Apr 2031",
    "April 30, 2031", "2031-04-30T12:00:00Z", "2031-04-30 12:00",
  ])
  func aDayIsRead(text: String) throws {
    let expiry = try #require(Expiry(parsing: text))
    #expect(expiry.description == "2031-04-30")
    #expect(!expiry.isAmbiguous)
  }

  @Test(arguments: [
    "", "never", "13/31", "00/31", "2031-04-31", "2031-02-29", "2031", "4/031", "ma 2031",
    "1/2/3/4", "99999999999999999999/1", "٠٤/٣١", "0001-01-01",
  ])
  func whatIsNoDateIsNotRead(text: String) { #expect(Expiry(parsing: text) == nil) }

  @Test func ofTwoReadingsTheEarlierCounts() {
    for text in ["03/04/2031", "04/03/2031"] {
      #expect(Expiry(parsing: text)?.description == "2031-03-04")
      #expect(Expiry(parsing: text)?.isAmbiguous == true)
    }
    #expect(Expiry(parsing: "03.04.2031") == Expiry(year: 2031, month: 4, day: 3))
    #expect(Expiry(parsing: "04/04/2031")?.isAmbiguous == false)
  }

  @Test(arguments: [("2032-02-01 00:00", 28), ("2032-02-29 23:59", 0), ("2032-03-01 00:00", -1)])
  func aCardIsGoodToTheEndOfItsMonth(time: String, daysLeft: Int) throws {
    let now = try #require(Instant(parsing: Array(time.utf8)))
    #expect(Expiry(parsing: "02/32")?.daysLeft(at: now) == daysLeft)
  }
}
