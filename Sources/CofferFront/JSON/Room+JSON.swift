import CofferKit
import CofferSystem

extension RoomReport {
  package var json: JSON {
    [
      "size": .int(size), "free": .int(free), "used": .int(used), "exposed": .int(exposed),
      "standing": .string(standing.rawValue), "percent": .int(percent),
      "grade": .string(grade.rawValue), "allowance": .int(allowance),
      "wantedSize": wantedSize.map(JSON.int) ?? .null,
    ]
  }

  /// ``guess``, as people are told it.
  package var percent: Int { Int((guess * 100).rounded()) }
}
