import CofferAgent
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  static let passwordCalls: Calls = [
    "generate": { call in
      let generator = try call.generator()
      return [
        "password": .string(generator.next().text), "bits": .int(generator.bits),
        "weak": .bool(generator.bits < Strength.floor),
      ]
    }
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
