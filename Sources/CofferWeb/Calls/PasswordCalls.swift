import CofferAgent
import CofferCredentials
import CofferExchange
import CofferKit
import CofferSystem

extension App {
  static let passwordCalls: Calls = [
    "generate": { call in
      let generator = try call.generator()
      return [
        "password": .string(Name(generator.next()).text), "bits": .int(generator.bits),
        "weak": .bool(generator.bits < Strength.floor),
      ]
    },
    "audit": { call in
      let audit = try call.watchedVault.audit(withHashes: false)
      return [
        "checked": .int(audit.logins.count), "weak": JSON(audit.weak),
        "reused": .array(audit.reused.map { JSON($0) }),
        "old": JSON(audit.older(thanSeconds: Audit.standardAge)),
        "problems": JSON(strings: audit.failures.map(\.description)),
        "locked": JSON(strings: audit.lockedFolders.map(\.description)),
      ]
    },
    "breaches": { call in
      let vault = try call.watchedVault
      guard
        let service = RangeService(
          at: RangeService.usualAddress, clock: SystemClock(),
          until: vault.monitor.cancellation)
      else { throw CofferError(.invalid, "COFFER_BREACH_URL is no address of the web. Unset it.") }
      let (found, _, failure) = try vault.audit(withHashes: true).breaches(in: service)
      return [
        "found": .array(found.map { $0.login.item.json(adding: [("seen", .int($0.count))]) }),
        "problem": failure.map { .string($0.description) } ?? .null,
      ]
    },
  ]
}

extension Call {
  fileprivate func generator() throws -> Generator {
    let (name, range) =
      has("words") ? ("words", Generator.wordCounts) : ("length", Generator.lengths)
    let count = try number(name)
    guard range.contains(count) else { throw Self.misuse(name) }
    if has("words") { return Generator(words: count) }
    guard
      let generator = Generator(
        length: count,
        classes: Generator.CharacterClass.allCases.filter { $0 == .lowercase || has($0.rawValue) },
        excluding: has("plain") ? Generator.lookalikes : "")
    else { throw Self.misuse("plain") }
    return generator
  }
}

extension JSON {
  fileprivate init(_ logins: [Audit.Login]) {
    self = .array(logins.map { $0.item.json(adding: [("changed", .string($0.changed.rfc3339))]) })
  }
}
