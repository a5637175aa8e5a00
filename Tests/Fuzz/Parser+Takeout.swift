import CofferExchange
import CofferKitTestSupport
import CofferSystem

@testable import CofferKit

extension Parser {
  static let takeout = [
    Parser(
      "takeout-json",
      seeds: [
        SampleTakeout.sidecar(
          "a.jpg", taken: 1, #""geoData": {"latitude": 1.5, "longitude": -2},"#),
        Array(#"{"albumData": {"title": "Trip", "date": {"timestamp": "1"}}}"#.utf8),
      ]
    ) { _ = try TakeoutJSON($0, named: "metadata.json") },
    Parser("takeout-names", seeds: [Array("a-edited(1).jpg/a.MP/a.jpg.supp(1).json".utf8)]) {
      let names = $0.split(separator: .slash).map { Name($0) }
      _ = try TakeoutMatcher(sidecars: names) { names[$0].text }.match(names) { $0 % 2 == 1 }
    },
  ]
}
