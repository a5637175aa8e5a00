import CofferCredentials
import CofferTestSupport
import Testing

struct WebAddressTests {
  @Test(arguments: [
    ("example.org", "https://example.org/a?b#c", true),
    (" HTTPS://Example.ORG:443/login", "https://ann:pw@example.org", true),
    ("http://example.org", "https://example.org", true),
    ("example.org:8443 (work)", "https://example.org:8443", true),
    ("https://[::1]", "https://[::1]:443", true),
    ("example.org", "http://example.org", false),
    ("example.org", "https://example.org:8443", false),
    ("example.org", "https://www.example.org", false),
    ("example.org", "https://example.org.evil.test", false),
    ("example.org", "https://example.org@evil.test", false),
    ("example.org", "https://example.org @evil.test", false),
    ("example.org", #"https://evil.test\@example.org"#, false),
    ("example.org", "https://evil.test#@example.org", false),
    ("example.org", "evil.test/?https://example.org", false),
    ("example.org", "https://ex\u{430}mple.org", false),
  ])
  func aLoginGoesToItsOwnOriginAlone(saved: String, asking: String, isAdmitted: Bool) throws {
    #expect(try #require(WebAddress(saved)).admits(#require(WebAddress(asking))) == isAdmitted)
  }

  @Test(arguments: ["", "https://", "://a", "a:b", "a:65536", "https://a@", "https://a\nb"])
  func whatNamesNoHostIsRefused(text: String) { #expect(WebAddress(text) == nil) }

  @Test func noTextGivesAHostWithADelimiterInIt() {
    var random = SeededGenerator(seed: 1)
    let pieces = ["https", "://", ":", "/", "@", "[", "]", "\\", "?", "#", " ", "a", "80", "é"]
    for _ in 0..<3000 {
      let text = (0..<random.number(below: 8)).map { _ in pieces[random.number(below: pieces.count)]
      }.joined()
      #expect(WebAddress(text)?.host.contains(where: #"/@\?# "#.utf8.contains) != true, "\(text)")
    }
  }
}
