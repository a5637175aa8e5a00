import CofferModel
import CofferSystem

/// The range API of Pwned Passwords, or a mirror of it. It is told five digits of each hash.
package struct RangeService: BreachSource {
  /// Pwned Passwords, unless the environment names another.
  package static var usualAddress: String {
    CurrentProcess.variable("COFFER_BREACH_URL").map { String(decoding: $0, as: UTF8.self) }
      ?? "https://api.pwnedpasswords.com"
  }

  private static let attempts = 3
  private static let longestWait = 60

  private let base: String
  private let clock: any TimeSource
  private let stop: Cancellation

  /// - Parameter address: Where the service is, with or without the final `/range/`. Nil if that
  ///   is not a web address.
  package init?(at address: String, clock: any TimeSource, until stop: Cancellation) {
    guard ["http://", "https://"].contains(where: address.lowercased().hasPrefix),
      WebAddress(address) != nil, !address.contains(where: "?#".contains)
    else { return nil }
    let root = address.hasSuffix("/") ? address : address + "/"
    base = root.hasSuffix("/range/") ? root : root + "range/"
    self.clock = clock
    self.stop = stop
  }

  /// It gives up at the first prefix that cannot be had, so as not to hammer a service in trouble.
  package func look(up hashes: [PasswordHash], into counts: inout [PasswordHash: Int]) throws {
    // The service refuses a client with no name. Padding hides the prefix from anyone who sees only
    // the size of the answer.
    guard let client = WebClient(userAgent: "Coffer", header: "Add-Padding: true") else {
      throw CofferError(.failed, "Asking about breaches takes libcurl.", remedy: .installCurl)
    }
    for group in hashes.byPrefix {
      let text = try fetch(group[0].prefix, by: client)
      guard let found = HashLine.counts(of: group, inRange: text) else {
        throw BreachError(
          "The breach service's answer is not a list of hashes. "
            + "Check its address, and whether this network wants you to sign in.")
      }
      counts.merge(found) { $1 }
    }
  }

  private func fetch(_ prefix: String, by client: WebClient) throws -> ArraySlice<UInt8> {
    var attempt = 1
    while true {
      let answer: WebClient.Answer
      do { answer = try client.get(base + prefix, until: stop) } catch let failure
        as WebClient.Failure
      {
        throw BreachError(
          "The breach service gave no answer. \(failure.cause). Check the network and the address.")
      }
      if answer.status == 200 { return answer.body }
      let isPassing = answer.status == 429 || answer.status >= 500
      guard isPassing, attempt < Self.attempts, answer.retryAfter <= Self.longestWait else {
        let when = answer.retryAfter > 0 ? "in \(answer.retryAfter) seconds" : "later"
        throw BreachError(
          "The breach service answered with HTTP status \(answer.status). "
            + (isPassing ? "Try again \(when)." : "Check its address."))
      }
      let end = clock.uptime + .seconds(answer.retryAfter > 0 ? answer.retryAfter : attempt)
      while clock.uptime < end {
        try stop.check()
        clock.sleep(for: .milliseconds(100))
      }
      attempt += 1
    }
  }
}
