import CofferExchange
import CofferKit
import CofferSystem

extension SyncReport {
  package func json(_ word: Wording) -> JSON {
    [
      "remote": .string(remote), "ok": .bool(isDone && problems.isEmpty), "sent": .int(sent),
      "received": .int(received), "changed": .int(changed), "kept": .int(kept),
      "conflicts": JSON(strings: conflicts.map(\.description)),
      "needsNewPassword": .bool(needsNewPassword), "offered": .bool(hasOffer),
      "rival": .bool(hasRival),
      "failed": JSON(problems, word),
    ]
  }
}

extension RemoteStatus {
  package var json: JSON {
    [
      "target": .string(target.text), "automatic": .bool(isAutomatic), "behind": .bool(isBehind),
      "lastSynced": lastSynced.map { .string($0.description) } ?? .null, "offered": .bool(hasOffer),
    ]
  }
}

extension Conflict {
  package var json: JSON {
    let values = choices.map { choice -> JSON in
      [
        "time": .string(choice.time.instant.rfc3339),
        "value": choice.value.map { .string($0.text) } ?? .null,
        "note": choice.note.map(JSON.string) ?? .null,
        "device": choice.device.map(JSON.string) ?? .null,
      ]
    }
    return item.json(adding: [("field", .string(field)), ("values", .array(values))])
  }
}

extension Restoration {
  package func json(_ word: Wording) -> JSON {
    [
      "way": .string(way.rawValue), "returned": JSON(strings: returned.map(\.description)),
      "returnedLocked": .int(returnedLocked),
      "unchecked": JSON(strings: unchecked.map(\.description)),
      "faded": .int(faded), "kept": .int(kept),
      "failed": JSON(failures, word),
    ]
  }
}
