import CofferDevice
import CofferSystem

extension Finding {
  package var json: JSON {
    [
      "topic": .string(topic.rawValue), "level": .string(level.rawValue),
      "finding": .string(sentence), "advice": advice.map(JSON.string) ?? .null,
    ]
  }
}
