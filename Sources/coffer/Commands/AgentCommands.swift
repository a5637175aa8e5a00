import CofferAgent
import CofferCommandLine
import CofferDevice
import CofferFront
import CofferKit
import CofferLedger
import CofferSystem

extension Command {
  static var unlock: Command {
    let time = Option.value("for", "TIME", "Lock after this long unused, such as 90s, 15m or 8h")
    return Command(
      "unlock", "Keep the vault open for other commands",
      details: """
        An agent holds the vault until it has been unused for a while, the screen locks, the machine \
        sleeps or 'coffer lock' is run. It takes the place of any agent that the store has, \
        except that '--ask' shows no dialog for a vault that is unlocked.
        """,
      options: [time, .ask] + Option.quickUnlock,
      examples: ["coffer unlock --for 15m", "coffer unlock --pin"]
    ) { call in
      _ = try call.quickUnlock()
      let store = try call.store
      let seconds = try call.unlock(store, for: call.seconds(time) ?? store.preferences.idleSeconds)
      try call.report(
        Human.unlocked(for: seconds),
        json: ["unlocked": .bool(seconds > 0), "idleSeconds": .int(seconds)])
    }
  }

  static var lock: Command {
    let hard = Option.flag(
      "hard", "Also refuse the PIN and the fingerprint until the password is given")
    let all = Option.flag("all", "Lock every store")
    return Command(
      "lock", "End the agent, and clear a copied secret",
      details: """
        Work that is under way stops, with no item half saved. It returns once the keys are gone. A \
        command that was given the password itself goes on, and is named.
        """,
      options: [hard, all]
    ) { call in
      let failures = try Flows(for: call.store).lock(hard: call[hard], everyStore: call[all])
      try ExitCode.check(failures, someDone: false)
      try call.store.mendTraces()
      let holders = try call[all] ? KeyHolders() : AgentAddress(of: call.store).keyHolders
      if let notice = holders.independentNotice { Console.warn(notice) }
      try call.report(
        call[hard] ? "Locked. Only the password opens it now." : "Locked.",
        json: ["unlocked": false])
    }
  }

  static var autoLock: Command {
    let time = Argument.optional(
      "TIME", "Such as 1m, 15m or 8h; or immediately",
      values: .suggested(["immediately", "1m", "5m", "15m"]))
    return Command(
      "auto-lock", "Show or set how long a vault stays unlocked when unused",
      details: """
        It holds for this device, from the next unlock. With 'immediately', a command that asks for \
        the password leaves no agent behind.
        """,
      arguments: [time]
    ) { call in
      let store = try call.store
      if let seconds = try call.seconds(time) {
        try Preferences(idleSeconds: seconds).save(
          in: store.environment.stateFolder, files: DiskFiles())
      }
      let seconds = store.preferences.idleSeconds
      if call[.json] { return try call.output.json(["idleSeconds": .int(seconds)]) }
      try call.output.line(
        seconds == 0
          ? "Vaults lock immediately." : "Vaults lock after \(Human.span(seconds)) unused.")
    }
  }
}

extension Call {
  /// Returns the idle time of the agent that then runs.
  fileprivate func unlock(_ store: Store, for seconds: Int) throws -> Int {
    func start(_ ticket: Ticket) throws -> Int {
      try AgentProcess.start(for: store, with: ticket, idleSeconds: seconds)
      return seconds
    }
    guard let dialog = try dialog(for: asker) else {
      let keyedHeaders = try store.keyedHeaders(secretKey: givenSecretKey())
      return try start(chosenTicket(for: store, at: keyedHeaders))
    }
    return try store.agent?.status.idleSeconds ?? dialog.unlock(start)
      ?? unlock(store, for: seconds)
  }
}
