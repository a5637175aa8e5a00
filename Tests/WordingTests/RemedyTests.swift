import CofferKit
import Testing

@testable import CofferCommandLine
@testable import CofferWeb
@testable import coffer

struct RemedyTests {
  @Test(arguments: Remedy.allCases)
  func onlyTheCommandNamesACommandOrAFlag(remedy: Remedy) {
    for words in [remedy.description, remedy.forApp] {
      let parts = words.split(separator: " ")
      #expect(!parts.contains { $0.hasPrefix("-") || $0.hasPrefix("'-") || $0 == "'coffer" })
      #expect(!words.contains("terminal") && !words.contains("command") && !words.contains("Run "))
      #expect(words.hasSuffix("."))
    }
  }

  @Test func theCommandsAndFlagsThatAreNamedExist() {
    func all(_ commands: [Command]) -> [Command] {
      commands + commands.flatMap { all($0.subcommands) }
    }
    let top = program.groups.flatMap(\.commands)
    let flags = Set((program.globals + all(top).flatMap(\.options)).map(\.long))
    var checked = 0
    for remedy in Remedy.allCases {
      let quoted = remedy.forCommand.split(separator: "'", omittingEmptySubsequences: false)
      for line in quoted where line.hasPrefix("coffer ") {
        let words = line.split(separator: " ").map(String.init)
        #expect(words[1] == "help" || top.contains { $0.name == words[1] }, "\(remedy.rawValue)")
        #expect(
          words.filter { $0.hasPrefix("--") }.allSatisfy(flags.contains), "\(remedy.rawValue)")
        checked += 1
      }
    }
    #expect(checked > 80)
  }

  @Test func anErrorKeepsItsRemedyInsideAnother() {
    let notice = Message(
      "It was not saved.", because: CofferError.damage.adding("Nothing is lost."))
    let facts = "It was not saved. The store is damaged. Nothing is lost."
    #expect(notice.forCommand == "\(facts) Run 'coffer verify' to see what is affected.")
    #expect(notice.forApp == "\(facts) Check for damage, under Backup and sync.")
  }
}
