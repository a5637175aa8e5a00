import CofferCredentials
import Testing

@Suite struct CardNumberTests {
  /// Numbers that payment services publish for testing.
  private static let sound = [
    ("4111 1111 1111 1111", "Visa"), ("4222222222222", "Visa"),
    ("5555-5555-5555-4444", "Mastercard"), ("2223003122003222", "Mastercard"),
    ("3782 822463 10005", "American Express"), ("30569309025904", "Diners Club"),
    ("6011111111111117\n", "Discover"), ("3530111333300000", "JCB"),
  ]

  @Test(arguments: sound) func aSoundNumberHasItsBrandAndNoDoubt(text: String, brand: String) {
    let number = CardNumber(text)
    #expect(number.brand == brand)
    #expect(number.doubt == nil)
    #expect(number.lastFour == String(text.filter(\.isNumber).suffix(4)))
  }

  @Test(arguments: sound.map(\.0)) func everySingleWrongDigitIsDoubted(text: String) {
    let digits = Array(text.filter(\.isNumber))
    for place in digits.indices {
      for wrong in "0123456789" where wrong != digits[place] {
        var changed = digits
        changed[place] = wrong
        let number = CardNumber(String(changed))
        #expect(number.doubt != nil || number.brand == "UnionPay", "\(String(changed))")
      }
    }
  }

  @Test(arguments: [
    ("411111111111111", "15 digits, and most Visa cards have 16"),
    ("3782822463100050", "16 digits, and most American Express cards have 15"),
    ("9", "1 digit, and most cards have 16"), ("4111 1111 1111 111O", "other than digits"),
  ])
  func aDoubtNamesItsCause(text: String, cause: String) {
    #expect(CardNumber(text).doubt?.contains(cause) == true)
  }

  @Test func noneOfAShortNumberIsShown() { #expect(CardNumber("123456").lastFour == nil) }
}
