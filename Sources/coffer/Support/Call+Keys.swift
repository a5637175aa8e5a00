import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Option {
  static let keepPhrases = flag(
    "keep-phrases", "Keep the recovery phrases that were made on other devices")
  static let endPhrases = flag("end-phrases", "End them")

  static var phraseDecisions: [Option] { [.keepPhrases, .endPhrases] }
}

/// What the commands that change a key have in common.
extension Call {
  /// Makes a change, having asked about each recovery phrase that it turns out to need a word on.
  func changeKey(of vault: Vault, by change: (PhraseDecisions) -> any KeyChange) throws
    -> KeyChangeReport
  {
    guard !(has(.keepPhrases) && has(.endPhrases)) else {
      throw misuse("Give '--keep-phrases' or '--end-phrases', not both.")
    }
    let flows = Flows(for: try store)
    // The options are about the phrases that the person could have listed, and none that a sync now brings.
    var decisions =
      has(.keepPhrases)
      ? try undecided(in: vault).reduce(into: [:]) { $0[$1.id] = true } : PhraseDecisions()
    while true {
      do {
        return try vault.showing("Syncing") { try flows.changeKey(of: $0, by: change(decisions)) }
      } catch let error as CofferError where error.reason == .unconfirmedPhrases {
        guard has(.endPhrases) || Console.canAsk else { throw error }
        for phrase in try undecided(in: vault) where decisions[phrase.id] == nil {
          decisions[phrase.id] = try !has(.endPhrases) && isKept(phrase)
        }
      }
    }
  }

  func report(_ report: KeyChangeReport, of sentence: String, json members: [(String, JSON)]) throws
  {
    let next = report.sent.isEmpty ? "" : " Sent to \(report.sent.joined(separator: ", "))."
    try self.report(sentence + next, json: report.json(\.forCommand, adding: members))
    try output.flush()
    report.warnings.forEach(Console.warn)
  }

  /// False if there is no terminal.
  func asks(_ question: String) throws -> Bool {
    let answer = try Terminal.current?.ask("\(question) [y/N] ", until: Console.stop).folded ?? []
    return answer.elementsEqual("y".utf8) || answer.elementsEqual("yes".utf8)
  }

  /// Prints the words: numbered on a terminal, and otherwise as one line that `--words-file` reads.
  func print(words: [String]) throws {
    if self[.json] {
      try output.json(["words": .string(words.joined(separator: " "))])
    } else if output.isTerminal {
      let rows = stride(from: 0, to: words.count, by: 4).map { start in
        [""]
          + (start..<start + 4).map {
            output.style.dim(($0 < 9 ? " " : "") + "\($0 + 1). ") + output.style.bold(words[$0])
          }
      }
      try output.table([[]] + rows + [[]])
    } else {
      try output.line(words.joined(separator: " "))
    }
    try output.flush()
  }

  /// Shows a new phrase and then puts it in force, so that none is that nobody has seen.
  func makePhrase(for vault: Vault, by change: (RecoveryPhrase) -> any KeyChange) throws {
    let phrase = RecoveryPhrase()
    try print(words: phrase.words)
    do {
      try changeKey(of: vault) { _ in change(phrase) }.warnings.forEach(Console.warn)
    } catch {
      throw CofferError(error).adding("Do not rely on the words above.")
    }
    Console.say(
      "Write these words down: they are not shown again, and they alone open the vault.\nUse them with 'coffer recovery use'."
    )
  }

  private func undecided(in vault: Vault) throws -> [PhraseStatus] {
    try vault.perform(ListRecoveryPhrases()).filter { !$0.isConfirmed }
  }

  /// Neither answer is safe to assume, so `--yes` gives none.
  private func isKept(_ phrase: PhraseStatus) throws -> Bool {
    Console.say(
      "A recovery phrase was \(phrase.origin). If it is kept, it opens all that is written from now on."
    )
    while let answer = try Terminal.current?.ask(
      "Keep it, or end it? [keep/end] ", until: Console.stop
    ).folded {
      if answer.elementsEqual("keep".utf8) { return true }
      if answer.elementsEqual("end".utf8) { return false }
      if answer.isEmpty { break }
    }
    throw CofferError(.cancelled, "Nothing was changed.")
  }
}
