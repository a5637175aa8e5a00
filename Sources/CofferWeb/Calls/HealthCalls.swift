import CofferAgent
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// What needs a person's care: passwords, expiry dates, and values that look wrong.
  static let healthCalls: Calls = [
    "audit": { call in
      let vault = try call.watchedVault
      let service =
        try call.has("breaches") ? breachService(until: vault.monitor.cancellation) : nil
      let report = try AuditReport(
        vault.perform(AuditPasswords(withHashes: service != nil)),
        expiring: vault.perform(ListExpiring()), breachesIn: service)
      call.session.breaches.note(report)
      return call.json(of: report)
    },
    "auditLogin": { call in
      let reply = try call.vault.perform(AuditLogin(call.path()))
      let flagged = try call.flagged(in: AuditReport(reply.audit, breachesIn: nil))
      return [
        "flagged": flagged.first ?? .null, "sharers": .int(reply.sharers),
        "sharer": reply.sharer?.json ?? .null,
      ]
    },
    "expiring": { .array(try $0.vault.perform(ListExpiring()).map(\.withItem)) },
    "review": { call in
      let review = try call.vault.perform(ReviewItem(call.path()))
      return [
        "expiring": review.expiring?.json ?? .null,
        "doubts": .object(review.doubts.map { ($0.key, .string($0.value.forApp)) }),
        "brand": review.brand.map(JSON.string) ?? .null,
        "lastFour": review.lastFour.map(JSON.string) ?? .null,
      ]
    },
    "doubt": { call in
      let (type, text) = (ItemType(rawValue: try call.text("type")), try call.text("value"))
      let doubt = try type.doubt(about: text, as: call.text("field"), at: SystemClock().now)
      let brand = try type == .card && call.text("field") == "number" ? CardNumber(text).brand : nil
      return [
        "doubt": doubt.map { .string($0.forApp) } ?? .null,
        "brand": brand.map(JSON.string) ?? .null,
      ]
    },
  ]
}

extension Call {
  private static func breachService(until stop: Cancellation) throws -> RangeService {
    guard
      let service = RangeService(at: RangeService.usualAddress, clock: SystemClock(), until: stop)
    else {
      throw CofferError(.invalid, "COFFER_BREACH_URL is no address of the web. Unset it.")
    }
    return service
  }

  /// A row for each login that has something against it.
  fileprivate func flagged(in report: AuditReport) -> [JSON] {
    let audit = report.audit
    let (weak, old) = (Set(audit.weak.map(\.item.id)), Set(report.old.map(\.item.id)))
    let groups = Dictionary(
      audit.reused.enumerated().flatMap { number, group in group.map { ($0.item.id, number) } }
    ) { first, _ in first }
    return audit.logins.compactMap { login -> JSON? in
      let (id, seen) = (login.item.id, session.breaches.count(for: login))
      guard weak.contains(id) || old.contains(id) || groups[id] != nil || (seen ?? 0) > 0 else {
        return nil
      }
      return [
        "item": login.item.json, "weak": .bool(weak.contains(id)), "breaches": .int(seen ?? 0),
        "group": groups[id].map(JSON.int) ?? .null,
        "oldSince": old.contains(id) ? .string(login.changed.rfc3339) : .null,
      ]
    }
  }

  fileprivate func json(of report: AuditReport) -> JSON {
    let audit = report.audit
    return [
      "checked": .int(audit.logins.count), "flagged": .array(flagged(in: report)),
      "unchecked": .int(audit.logins.count { session.breaches.count(for: $0) == nil }),
      "expiring": .array(report.expiring.map(\.withItem)),
      "locked": JSON(strings: audit.lockedFolders.map { "\($0)" }),
      "failed": JSON(report.failures, \.forApp),
    ]
  }
}

extension Expiring {
  fileprivate var withItem: JSON { .object(json.members + [("item", item.json)]) }
}
