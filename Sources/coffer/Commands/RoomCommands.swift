import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var room: Command {
    let size = Argument.optional("SIZE", "How large to make it, such as 700M or 2.3G")
    let settle = Option.flag("settle", "Return once nothing moves in it, as before a copy is made")
    return Command(
      "room", "Set room aside, or say how much is left and how well this vault is hidden",
      details: """
        Room is disk space that a store holds for good, and in which nothing shows what is used. A \
        discreet vault lies there. Making it larger needs no password, and writes all of it anew.
        """,
      arguments: [size], options: [settle], examples: ["coffer room", "coffer room 4G"]
    ) { call in
      if let wanted = try call.size(size) {
        let added = try call.store.showing("Making room") { try $0.setRoom(wanted) }
        return try call.report(
          added > 0
            ? "Added \(Human.size(added)) of room."
            : "The room is that large already. It cannot be made smaller.",
          json: ["added": .int(added)])
      }
      if call[settle] {
        try call.store.settle()
        return try call.report("The room is at rest.", json: ["settled": true])
      }
      let report = try call.openVault(withFolders: false).perform(GetRoom())
      try call[.json] ? call.output.json(report.json) : report.lines.forEach(call.output.line)
    }
  }

  static var cover: Command {
    let size = Argument.optional("SIZE", "How much room to add, such as 700M or 2.3G")
    let shuffle = Option.flag("shuffle", "Rewrite every block in random order")
    return Command(
      "cover", "Add to the store's room",
      details: """
        It needs no password. Part of the room is filler, which cannot be told from a vault, so nothing \
        can remove it later. No vault needs a shuffle. It changes no name and no byte, and is safe to interrupt.
        """,
      arguments: [size], options: [shuffle], examples: ["coffer cover 700M"]
    ) { call in
      let wanted = try call.size(size)
      guard wanted != nil || call[shuffle] else {
        throw call.misuse("Give a SIZE, such as 700M, or '--shuffle'.")
      }
      let store = try call.store
      let added = try wanted.map { size in try store.showing("Adding") { try $0.addCover(size) } }
      let outcome = call[shuffle] ? try store.showing("Shuffling") { try $0.shuffle() } : nil
      let sentences = [
        added.map { "Added \(Human.size($0)) of room." },
        outcome.map { "Rewrote \(Human.count($0.done, "block")) in random order." },
      ]
      let failures = outcome?.failures ?? []
      try call.report(
        sentences.compactMap(\.self).joined(separator: " "),
        json: [
          "added": .int(added ?? 0), "shuffled": .int(outcome?.done ?? 0),
          "failed": JSON(strings: failures.map(\.subject)),
        ])
      try call.output.flush()
      try ExitCode.check(failures.map(\.error), someDone: (outcome?.done ?? 0) > 0)
    }
  }

  static var discreet: Command {
    Command(
      "discreet", "Move this vault into the store's room, where it passes for filler, or out",
      subcommands: [
        setDiscreet(true, "on", "Move it into the room"),
        setDiscreet(false, "off", "Move it out, where the disk shows that it is there"),
      ])
  }

  private static func setDiscreet(_ isOn: Bool, _ name: String, _ summary: String) -> Command {
    Command(name, summary, details: "If it is cut short nothing is lost; run it again.") { call in
      let vault = try call.consenting(to: call.openVault(withFolders: false))
      if try !isOn && vault.perform(GetStanding()) == .discreet {
        try Console.confirm("The disk will show that this vault is there. Go on?", call)
      }
      try call.mindingRoom(of: vault) {
        try $0.showing("Moving") { try $0.perform(SetDiscreet(isOn)) }
      }
      let report = try vault.perform(GetRoom())
      try call.report(report.lines.dropFirst().joined(separator: " "), json: report.json)
    }
  }
}

extension RoomReport {
  fileprivate var lines: [String] {
    let room = "The room has \(Human.size(size)), of which \(Human.size(free)) is free."
    guard standing != .ordinary else {
      return [
        room,
        "This vault lies outside the room, and is not hidden. 'coffer vault discreet on' moves it in.",
      ]
    }
    let how = ["good": "well", "fair": "fairly well", "poor": "poorly"][grade.rawValue] ?? ""
    let all: [String?] = [
      room,
      "This vault has \(Human.size(used)) of the room, and is \(how) hidden: someone with the disk can tell at best \(percent) times in 100 whether it is there. A coin gets 50.",
      exposed > 0
        ? "\(Human.size(exposed)) of it lies outside. 'coffer vault discreet on' moves that in."
        : nil,
      grade == .poor ? nil : "It can take \(Human.size(allowance)) more.",
      wantedSize.map { "'coffer room \(Human.option($0))' would hide it well." },
      standing == .undecided ? Message(.decideOnHiding).forCommand : nil,
    ]
    return all.compactMap(\.self)
  }
}
