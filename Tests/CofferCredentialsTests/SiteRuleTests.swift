import CofferCredentials
import CofferTestSupport
import Testing

struct SiteRuleTests {
  let domains: Domains

  init() throws { domains = try Domains() }

  @Test(arguments: [
    ("https://a.example.com/login", "https://a.example.com/other?x", true),
    ("https://a.example.com", "https://b.example.com", false),
    ("https://a.example.com", "https://example.com", false),
    ("https://example.com", "https://a.example.com", false),
    ("https://a.example.com", "https://a.example.com.evil.test", false),
    ("https://a.example.com", "https://a.example.com@evil.test", false),
    ("https://a.example.com", "https://a.example.com:8443", false),
    ("https://a.example.com", "http://a.example.com", false),
    ("http://a.example.com", "https://a.example.com", true),
    ("https://x.github.io", "https://y.github.io", false),
    // Other scripts
    ("https://example.com", "https://xn--exmple-4nf.com", false),
    ("https://ex\u{430}mple.com", "https://example.com", false),
    ("https://ex\u{430}mple.com", "https://xn--exmple-4nf.com", true),
    ("M\u{dc}NCHEN.de", "https://xn--mnchen-3ya.de", true),
    ("fa\u{df}.de", "https://fass.de", false),
    // www
    ("example.com", "https://www.example.com", true),
    ("www.example.com", "https://example.com", true),
    ("example.com", "https://www.www.example.com", false),
    ("example.com", "https://wwwexample.com", false),
    ("github.io", "https://www.github.io", false),
    ("www.github.io", "https://github.io", false),
    // No scheme
    ("example.com", "http://example.com", false),
    ("localhost:8080", "http://localhost:8080", true),
    ("localhost:8080", "http://localhost:8081", false),
    ("192.168.1.1", "http://192.168.1.1", true),
    ("192.168.1.1:443", "https://192.168.1.1", true),
    ("192.168.1.1:443", "http://192.168.1.1", false),
    ("https://192.168.1.1", "http://192.168.1.1", false),
    ("203.0.113.7", "http://203.0.113.7", false),
    ("10.0.0.example", "http://10.0.0.example", false),
    ("nas.lan:8000", "http://nas.lan:8000", true),
    ("nas", "http://nas/login", true),
    ("printer.home.arpa", "http://printer.home.arpa", true),
    ("fritz.box", "http://fritz.box", true),
    ("other.box", "http://other.box", false),
    ("lan.example.com", "http://lan.example.com", false),
    ("https://nas.lan", "http://nas.lan", false),
    ("100.127.0.1:8096", "http://100.127.0.1:8096", true),
    ("100.128.0.1", "http://100.128.0.1", false),
    ("[fd00::1]:8080", "http://[fd00::1]:8080", true),
    ("[fd::1]", "http://[fd::1]", false),
    ("[2001:db8::1]", "http://[2001:db8::1]", false),
    ("3405803783", "http://3405803783", false),
    // One page, and the start of an address
    ("\"https://example.com/a\"", "https://example.com/a", true),
    ("\"https://example.com\"", "https://example.com/", true),
    ("\"https://example.com/a\"", "https://example.com/a/b", false),
    ("\"https://example.com/a\"", "https://example.com/a?b", false),
    ("\"https://example.com/a\"", "https://www.example.com/a", false),
    ("\"https://example.com/a\"", "http://example.com/a", false),
    ("https://example.com/a/*", "https://example.com/a/b?c", true),
    ("https://example.com/a/*", "https://example.com/b/a/", false),
    ("https://*.example.com/a*", "https://b.example.com/ab", true),
    ("https://example.com*", "https://example.com.evil.test", false),
    ("https://example.com/?a=*b", "https://example.com/c", true),
    ("!example.com", "https://example.com", false),
    // A whole domain
    ("*.example.com", "https://example.com", true),
    ("https://*.example.co.uk", "https://a.b.example.co.uk", true),
    ("*.example.com", "http://a.example.com", false),
    ("*.example.com", "https://badexample.com", false),
    ("*.a.example.com", "https://b.example.com", false),
    ("*.co.uk", "https://example.co.uk", false),
    ("*.github.io", "https://y.github.io", false),
    ("*.amazonaws.com", "https://x.s3.amazonaws.com", false),
    ("*.0.113.7", "https://203.0.113.7", false),
    ("*", "https://example.com", false),
    ("*.", "https://example.com.", false),
    ("android://example.com", "https://example.com", false),
  ])
  func aLoginIsOffered(saved: String, page: String, isOffered: Bool) throws {
    let page = try #require(WebAddress(page: page))
    let rule = try #require(SiteRule(saved, domains: domains))
    #expect([rule].admit(page) == isOffered)
    #expect(!isOffered || SiteRule.keys(for: page).contains(rule.key))
  }

  @Test(arguments: [
    "example.com", "file:///a", "ftp://example.com", "https://*.example.com",
    "https://ex\u{430}mple.com",
  ])
  func whatNoBrowserCallsAPageIsRefused(text: String) { #expect(WebAddress(page: text) == nil) }

  @Test func noRuleReachesAnotherOwnerOrEscapesTheIndex() throws {
    var random = SeededGenerator(seed: 1)
    let labels = ["www", "a", "example", "github", "io", "co", "uk", ""]
    func host() -> String {
      (0...random.number(below: 2)).map { _ in labels[random.number(below: labels.count)] }
        .joined(separator: ".")
    }
    var admitted = 0
    for round in 0..<4000 {
      let shared = host()
      let own = round % 4 < 2 ? shared : "\(host()).\(shared)"
      guard let rule = SiteRule(round % 2 == 0 ? own : "*.\(own)", domains: domains),
        let page = WebAddress(page: "https://\(host()).\(shared)"), [rule].admit(page),
        page.host != Array(own.utf8)
      else { continue }
      admitted += 1
      let domain = domains.registrable(page.host)
      #expect(domain != nil && domain == domains.registrable(Array(own.utf8)))
      #expect(SiteRule.keys(for: page).contains(rule.key))
    }
    #expect(admitted > 100)
  }

  @Test(.enabled(if: samplesAreExpected)) func thePublicSuffixListsOwnCasesPass() throws {
    let cases = String(decoding: try sample("standards/psl-tests.txt"), as: UTF8.self)
      .split(separator: "\n").filter { !$0.hasPrefix("//") }.map { $0.split(separator: " ") }
    #expect(cases.count == 78)
    for pair in cases {
      func host(_ text: Substring) -> [UInt8]? {
        text == "null" ? nil : WebAddress(String(text)).flatMap { domains.ascii($0.host) }
      }
      #expect(pair[1] == "null" || host(pair[1]) != nil)
      #expect(host(pair[0]).flatMap(domains.registrable) == host(pair[1]), "\(pair[0])")
    }
  }
}
