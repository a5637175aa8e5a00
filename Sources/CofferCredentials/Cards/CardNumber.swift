/// A payment card's number, as ISO/IEC 7812 lays it out.
package struct CardNumber: Sendable {
  /// A card network, and the numbers that it gives out.
  private struct Network {
    let name: String
    /// Both ends of each have the same number of digits.
    let starts: [ClosedRange<Int>]
    let lengths: [Int]
    var hasCheckDigit = true
  }

  private static let networks = [
    Network(name: "Visa", starts: [4...4], lengths: [13, 16, 18, 19]),
    Network(name: "Mastercard", starts: [51...55, 2221...2720], lengths: [16]),
    Network(name: "American Express", starts: [34...34, 37...37], lengths: [15]),
    Network(name: "Diners Club", starts: [300...305, 36...36, 38...39], lengths: [14, 16, 19]),
    Network(name: "Discover", starts: [6011...6011, 644...659], lengths: [16, 19]),
    Network(name: "JCB", starts: [3528...3589], lengths: Array(16...19)),
    Network(name: "Mir", starts: [2200...2204], lengths: Array(16...19)),
    Network(name: "Maestro", starts: [56...59, 67...67], lengths: Array(anyLength)),
    // Some of its numbers fail Luhn's check.
    Network(
      name: "UnionPay", starts: [62...62, 810...817], lengths: Array(14...19), hasCheckDigit: false),
  ]
  private static let anyLength = 12...19

  private let digits: [Int]
  private let hasOtherCharacters: Bool

  /// Spaces and hyphens between the digits do not count.
  package init(_ text: String) {
    let characters = text.filter { !$0.isWhitespace && $0 != "-" }
    digits = characters.compactMap { $0.isASCII ? $0.wholeNumberValue : nil }
    hasOtherCharacters = digits.count < characters.count
  }

  /// Its network's name, as soon as its first digits tell.
  package var brand: String? { network?.name }

  /// What a receipt shows of it. Nil if that might be much of it.
  package var lastFour: String? {
    guard !hasOtherCharacters, Self.anyLength.contains(digits.count) else { return nil }
    return digits.suffix(4).map(String.init).joined()
  }

  /// Why it looks wrong, if it does. It repeats none of the number.
  package var doubt: String? {
    if hasOtherCharacters { return "The card's number has something other than digits in it." }
    let lengths = network?.lengths ?? Array(Self.anyLength)
    guard lengths.contains(digits.count) else {
      let usual = lengths.contains(16) ? 16 : lengths[0]
      return "The card's number has \(digits.count) digit\(digits.count == 1 ? "" : "s"), "
        + "and most \(brand.map { "\($0) " } ?? "")cards have \(usual)."
    }
    guard network?.hasCheckDigit == false || passesLuhn else {
      return "The card's number seems to have a wrong digit, or two that changed places."
    }
    return nil
  }

  private var network: Network? {
    guard !hasOtherCharacters else { return nil }
    return Self.networks.first { $0.starts.contains(where: starts(in:)) }
  }

  private func starts(in range: ClosedRange<Int>) -> Bool {
    let count = String(range.lowerBound).count
    return digits.count >= count && range.contains(digits.prefix(count).reduce(0) { $0 * 10 + $1 })
  }

  private var passesLuhn: Bool {
    let terms = digits.reversed().enumerated().map { place, digit in
      place.isMultiple(of: 2) ? digit : (2 * digit) / 10 + (2 * digit) % 10
    }
    return terms.reduce(0, +).isMultiple(of: 10)
  }
}
