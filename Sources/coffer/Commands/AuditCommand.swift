import CofferAgent
import CofferCommandLine
import CofferCredentials
import CofferFront
import CofferKit
import CofferSystem

extension Option {
  fileprivate static let breaches = flag("breaches", "Ask Pwned Passwords about each password")
  fileprivate static let breachURL = value(
    "breach-url", "URL", "With --breaches, ask the service at URL", aliases: ["breaches-url"])
  fileprivate static let hashList = value(
    "hash-list", "FILE", "Look for breaches in a downloaded list, offline", values: .file)
  fileprivate static let olderThan = value(
    "older-than", "TIME", "The age at which a password is old; 365d by default")
}

extension Command {
  static var audit: Command {
    Command(
      "audit", "Find weak, reused, old and breached passwords, and what expires",
      details: """
        It looks at every login that is not in the trash or in a locked folder, and prints no \
        password. Nothing leaves this machine without --breaches, which sends the first five hex \
        digits of each password's SHA-1 hash. If that check fails, the exit status is 8. It also \
        lists the cards and documents that have expired or soon will.
        """,
      options: [.breaches, .breachURL, .hashList, .olderThan],
      examples: ["coffer audit --breaches", "coffer audit --hash-list pwnedpasswords.txt"]
    ) { call in
      let (source, age) = (try call.breachSource(), try call.seconds(.olderThan))
      let vault = try call.openVault()
      let expiring = try vault.perform(ListExpiring())
      let audit = try vault.perform(AuditPasswords(withHashes: source != nil))
      if source is RangeService && Descriptor.standardError.isTerminal {
        Console.say("Asking about \(Human.count(audit.logins.count, "password"))…")
      }
      let report = try AuditReport(audit, expiring: expiring, olderThan: age, breachesIn: source)
      if call[.json] {
        try call.output.json(report.json)
      } else {
        try report.write(to: call.output)
      }
      try call.output.flush()
      for folder in audit.lockedFolders { Console.warn(Message.leftOut(locked: folder)) }
      try ExitCode.check(report.failures, someDone: true)
    }
  }
}

extension Call {
  fileprivate func breachSource() throws -> (any BreachSource)? {
    guard !has(.breachURL) || (has(.breaches) && !has(.hashList)) else {
      throw misuse("'--breach-url' goes with '--breaches', and not with '--hash-list'.")
    }
    if let list = self[.hashList] {
      return HashList(at: FilePath(bytes: list), in: DiskFiles(), until: Console.stop)
    }
    guard has(.breaches) else { return nil }
    let address = self[.breachURL].map { $0.text } ?? RangeService.usualAddress
    guard let service = RangeService(at: address, clock: SystemClock(), until: Console.stop) else {
      throw misuse("The breach service's address must be an https:// or http:// URL with no query.")
    }
    return service
  }
}

extension AuditReport {
  fileprivate func write(to output: Output) throws {
    func section(_ title: String, items rows: [(Item, String)]) throws {
      guard !rows.isEmpty else { return }
      try output.line(output.style.bold(title))
      try output.table(rows.map { ["", "\($0.path)", output.style.dim($1)] })
      try output.line()
    }
    func section(_ title: String, _ rows: [(Audit.Login, String)]) throws {
      try section(title, items: rows.map { ($0.item, $1) })
    }
    try section("Breached", (breached ?? []).map { ($0, "seen \(Human.count($1, "time"))") })
    try section("Not checked for breaches", unchecked.map { ($0, "") })
    try section("Weak", audit.weak.map { ($0, "about \(Human.count($0.bits, "bit"))") })
    let reused = audit.reused.enumerated().flatMap { number, group in
      group.map { ($0, "password \(number + 1), in \(group.count) logins") }
    }
    try section("Reused", reused)
    try section("Old", old.map { ($0, "set \(Human.count($0.age / 86_400, "day")) ago") })
    let (expired, soon) = (
      expiring.filter { $0.daysLeft < 0 }, expiring.filter { $0.daysLeft >= 0 }
    )
    try section("Expired", items: expired.map { ($0.item, "\($0.item.type), \($0.expiry)") })
    try section(
      "Expiring soon",
      items: soon.map {
        ($0.item, "\($0.item.type), \($0.expiry), \(Human.count($0.daysLeft + 1, "day")) left")
      })
    let counts =
      ["\(audit.weak.count) weak", "\(reused.count) reused", "\(old.count) old"]
      + (known.map { ["\(unchecked.isEmpty ? "" : "at least ")\($0.count) breached"] } ?? [])
    try output.line(
      "\(Human.count(audit.logins.count, "password")): \(counts.joined(separator: ", "))."
        + (breached == nil ? " Add --breaches to look for them in breaches." : "")
        + (unchecked.isEmpty ? "" : " The check for breaches failed for \(unchecked.count)."))
  }
}
