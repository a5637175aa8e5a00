import Testing

@testable import CofferExchange

struct DayTests {
  @Test(arguments: [
    "2031-04-30", "2031/4/30", "2031-04-30T23:00:00-05:00", "30.04.2031", "04/30/2031",
    "April,30,2031", "30 Apr 2031",
  ])
  func aDayIsWrittenOneWay(text: String) { #expect(text.asDay == "2031-04-30") }

  @Test(arguments: ["01/02/2031", "04/2031", "30/04/31", "2031-04-31", "Never", ",,", ""])
  func whatNamesNoOneDayIsLeft(text: String) { #expect(text.asDay == nil) }
}
