import CofferKit
import CofferSystem

extension KeyChangeReport {
  package func json(_ word: Wording, adding more: [(String, JSON)] = []) -> JSON {
    .object(
      more + [
        ("sent", JSON(strings: sent)), ("unsent", JSON(strings: unsent.map(word))),
        ("warnings", JSON(strings: warnings.map(word))), ("offered", .bool(hasOffer)),
      ])
  }
}

extension PhraseStatus {
  package var json: JSON {
    [
      "id": .string(id), "made": .string(made.description),
      "device": device.map(JSON.string) ?? .null,
      "confirmed": .bool(isConfirmed),
    ]
  }
}

extension DeviceStatus {
  package var json: JSON {
    [
      "name": .string(name), "lastSeen": lastSeen.map { .string($0.description) } ?? .null,
      "isThis": .bool(isThis), "hasPresentKey": .bool(hasPresentKey),
    ]
  }
}

extension Offer {
  package var json: JSON {
    let all = changes.map { change -> JSON in
      [
        "kind": .string(change.kind.rawValue), "path": "\(change.path)",
        "fields": JSON(strings: change.fields),
        "device": change.device.map(JSON.string) ?? .null,
      ]
    }
    return ["remote": .string(remote), "roots": JSON(strings: roots), "changes": .array(all)]
  }
}
