import CofferExchange
import CofferKit
import CofferSystem

extension MirrorReport {
  /// With the members of a ``SyncReport`` that it has a meaning for.
  package func json(_ word: Wording) -> JSON {
    [
      "remote": .string(target.bytes.printable), "mirror": true,
      "ok": .bool(isDone && problems.isEmpty),
      "changed": .int(changed), "trashed": .int(trashed), "waiting": .int(waiting),
      "written": .bool(isWritten),
      "conflicts": JSON(strings: conflicts.map(\.description)), "failed": JSON(problems, word),
    ]
  }
}

extension MirrorStatus {
  package func json(_ word: Wording = \.description, adding more: [(key: String, value: JSON)] = [])
    -> JSON
  {
    .object(
      [
        ("file", .string(target.text)), ("folder", folder.map { .string("\($0)") } ?? .null),
        ("items", .int(count)), ("suspended", .bool(isSuspended)), ("behind", .bool(isBehind)),
        ("waiting", .bool(isWaiting)),
        ("lastChanged", lastChanged.map { .string($0.description) } ?? .null),
        ("problems", JSON(problems, word)),
      ] + more)
  }
}
