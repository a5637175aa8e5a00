import CofferDevice
import CofferExchange
import CofferKit
import CofferSystem

extension Finding {
  package func json(_ word: Wording) -> JSON {
    [
      "topic": .string(topic.rawValue), "level": .string(level.rawValue),
      "finding": .string(sentence), "advice": advice.map { .string(word($0)) } ?? .null,
    ]
  }
}
