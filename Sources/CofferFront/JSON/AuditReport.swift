import CofferCredentials
import CofferExchange
import CofferKit
import CofferSystem

/// An audit, with what is old and what has been breached.
package struct AuditReport {
  package let audit: Audit
  package let old: [Audit.Login]
  /// Nil if nobody was asked.
  package let breached: [(login: Audit.Login, count: Int)]?
  package let unchecked: [Audit.Login]
  package let failures: [CofferError]
  package let expiring: [Expiring]

  /// - Parameter source: Where to look for breaches, if anywhere.
  package init(
    _ audit: Audit, expiring: [Expiring] = [], olderThan seconds: Int? = nil,
    breachesIn source: (any BreachSource)?
  ) throws {
    let breaches = try source.map(audit.breaches)
    (self.audit, self.expiring) = (audit, expiring)
    old = audit.older(thanSeconds: seconds ?? Audit.standardAge)
    (breached, unchecked) = (breaches?.found, breaches?.unchecked ?? [])
    failures = audit.failures + [breaches?.failure].compactMap(\.self)
  }

  /// An empty list of breaches is given only if it is the whole truth.
  package var known: [(login: Audit.Login, count: Int)]? {
    breached?.isEmpty == true && !unchecked.isEmpty ? nil : breached
  }

  package var json: JSON {
    func row(_ login: Audit.Login, _ more: (key: String, value: JSON)...) -> JSON {
      .object([("id", .string(login.item.id)), ("path", .string("\(login.item.path)"))] + more)
    }
    return [
      "checked": .int(audit.logins.count),
      "weak": .array(audit.weak.map { row($0, ("bits", .int($0.bits))) }),
      "reused": .array(audit.reused.map { .array($0.map { row($0) }) }),
      "old": .array(old.map { row($0, ("changed", .string($0.changed.rfc3339))) }),
      "breached": known.map { .array($0.map { row($0, ("count", .int($1))) }) } ?? .null,
      "unchecked": .array(unchecked.map { row($0) }),
      "locked": .array(audit.lockedFolders.map { .string("\($0)") }),
      "expiring": .array(expiring.map(\.json)),
    ]
  }
}

extension Expiring {
  package var json: JSON {
    [
      "id": .string(item.id), "path": "\(item.path)", "type": "\(item.type)",
      "expiry": "\(expiry)", "daysLeft": .int(daysLeft),
    ]
  }
}
