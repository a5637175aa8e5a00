import CofferCommandLine
import CofferKit
import CofferSystem

/// The questions about a store's room. An ordinary vault never meets one after its first run.
extension Call {
  /// Asks a person who is making a store how much room it should have. Scripts get the least.
  func askForRoom(in store: Store) throws -> Int {
    guard !self[.yes], let terminal = Terminal.current else { return 0 }
    let recommended = store.recommendedRoom
    Console.say(
      """
      Coffer can set aside room: disk space in which nothing shows what is used, or when.
      It is taken for good. Your files need not fit in it, and you can add more later.
      """)
    while true {
      let question = "Room (Enter for \(Human.option(recommended)), or 0 for the least): "
      let answer = try terminal.ask(question, until: Console.stop)
        .filter { $0 != UInt8(ascii: " ") }
      do { return answer.isEmpty ? recommended : try Quantity.size(answer, for: "room") } catch {
        Console.report(error)
      }
    }
  }

  /// The vault, for a command that stores files in it.
  func openVaultToFill() throws -> any VaultAccess {
    let vault = try consenting(to: openVault())
    guard !self[.yes], let terminal = Terminal.current,
      try vault.perform(GetStanding()) == .undecided
    else { return vault }
    let answer = try terminal.ask(
      "Must this vault stay hidden from someone who has the disk? [y/n, or Enter to decide later] ",
      until: Console.stop
    ).folded
    guard let isOn = ["y": true, "yes": true, "n": false, "no": false][answer.text] else {
      return vault
    }
    try mindingRoom(of: vault) { try $0.showing("Moving") { try $0.perform(SetDiscreet(isOn)) } }
    return vault
  }

  /// With `--yes`, an agent's vault too takes more than its room hides well.
  func consenting(to vault: any VaultAccess) throws -> any VaultAccess {
    self[.yes] ? try vault.proceed(AcceptPoorHiding()) : vault
  }

  /// Runs work that can be repeated. If it would leave the vault poorly hidden, the person chooses.
  func mindingRoom<Result>(of vault: any VaultAccess, _ work: (any VaultAccess) throws -> Result)
    throws -> Result
  {
    do { return try work(vault) } catch let error as CofferError {
      guard case .outgrowsRoom(_, let size) = error.reason, let terminal = Terminal.current else {
        throw error
      }
      Console.say(error.reason.description)
      let answer = try terminal.ask(
        "Make the [r]oom that large, go on [a]nyway, or [c]ancel? [r/a/C] ", until: Console.stop)
      switch answer.folded.text {
      case "r", "room":
        _ = try store.showing("Making room") { try $0.setRoom(size) }
        return try mindingRoom(of: vault, work)
      case "a", "anyway": return try work(vault.proceed(AcceptPoorHiding()))
      default: throw CofferError(.cancelled, "Stopped.")
      }
    }
  }
}

extension Human {
  /// A size as an option takes it, rounded up.
  static func option(_ bytes: Int) -> String {
    bytes > 0 && bytes % (1 << 30) == 0 ? "\(bytes >> 30)G" : "\((bytes + 1 << 20 - 1) >> 20)M"
  }
}
