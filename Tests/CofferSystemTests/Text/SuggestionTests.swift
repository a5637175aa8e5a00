import CofferSystem
import Testing

struct SuggestionTests {
  @Test(
    arguments: [
      ("gte", ["get"]), ("ge", ["get"]), ("gett", ["get"]), ("pet", ["get", "put"]),
      ("GÉT", ["get"]),
      ("extarct", ["extract"]), ("exrtat", ["extract"]), ("expart", ["export"]), ("gxx", []),
      ("exxxxct", []), ("", []),
    ] as [(String, [String])])
  func theClosestAreSuggested(typed: String, expected: [String]) {
    #expect(suggestions(for: typed, among: ["extract", "export", "get", "put", ""]) == expected)
  }

  @Test func alternativesReadAsASentence() {
    let lists: [[String]] = [[], ["a"], ["a", "b"], ["a", "b", "c"]]
    #expect(lists.map(\.alternatives) == ["", "a", "a or b", "a, b or c"])
  }
}
