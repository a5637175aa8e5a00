import CofferCommandLine
import CofferDevice
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var pin: Command {
    let backup = Option.flag("backup", "Also set a backup PIN, which opens another vault")
    let backupPIN = Option.value(
      "backup-pin-file", "FILE", "Read the backup PIN from FILE", values: .file)
    let backupPassword = Option.value(
      "backup-password-file", "FILE", "Read that other vault's password from FILE", values: .file)
    let options: [Option] = [.pinFile, backup, backupPIN, backupPassword]
    let set: @Sendable (Call) throws -> Void = { call in
      let store = try call.store
      try store.checkDevice(for: .pin)
      let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
      let vault = try store.open(call.ticket(for: store, at: keyedHeaders))
      let pin = try call.secret(from: .pinFile, prompt: "New PIN", isNew: true)
      if call[backup] || call.has(backupPIN) || call.has(backupPassword) {
        let password = Password(
          try call.secret(from: backupPassword, prompt: "The other vault's password"))
        let other = try store.unlock(with: password, at: keyedHeaders)
        try vault.perform(
          SetPIN(
            pin, backup: (call.secret(from: backupPIN, prompt: "Backup PIN", isNew: true), other)))
      } else {
        try vault.perform(SetPIN(pin))
      }
      try call.reportSetUp(.pin)
    }
    return Command(
      "pin", "Set a PIN that unlocks the vault on this device",
      details: """
        It needs a TPM, whose lockout limits guessing. A store has one PIN on each device, and may \
        have a backup PIN that opens another vault; nothing shows whether it does. \(quickUnlockLimits)
        """,
      options: options,
      subcommands: [
        Command("set", "The same as 'coffer pin'", options: options, action: set), remove(.pin),
      ], action: set)
  }

  static var fingerprint: Command {
    let set: @Sendable (Call) throws -> Void = { call in
      let store = try call.store
      try store.checkDevice(for: .fingerprint)
      let keyedHeaders = try store.keyedHeaders(secretKey: call.givenSecretKey())
      try store.open(call.ticket(for: store, at: keyedHeaders)).perform(
        SetFingerprint { Console.say("\($0)") })
      try call.reportSetUp(.fingerprint)
    }
    return Command(
      "fingerprint", "Have a touch unlock the vault on this device",
      details: """
        It needs fprintd and a small root helper, and says how to install that if it is missing. \
        Enrolling or removing a finger ends it. \(quickUnlockLimits)
        """,
      subcommands: [
        Command("set", "The same as 'coffer fingerprint'", action: set), remove(.fingerprint),
      ], action: set)
  }

  static var keystore: Command {
    let kind = Argument.required("KIND", "The keystore", values: .cases(of: KeystoreKind.self))
    @Sendable func keys(_ call: Call) throws -> DeviceKeys {
      DeviceKeys(try call.store.environment.device, files: DiskFiles())
    }
    return Command(
      "keystore", "Show where this device keeps its keys, or move them",
      details: "The best one available is picked at the first 'coffer init', and remembered.",
      subcommands: [
        Command("move", "Move every key to another keystore", arguments: [kind]) { call in
          guard let target = call.choice(kind, as: KeystoreKind.self) else { return }
          let names = try keys(call).move(to: target)
          try call.report(
            "Moved \(Human.count(names.count, "key")). This device uses \(target.phrase) now.",
            json: ["keystore": .string(target.rawValue), "moved": .int(names.count)])
        },
        Command("switch", "Start afresh when the old keystore is gone for good", arguments: [kind])
        { call in
          guard let target = call.choice(kind, as: KeystoreKind.self) else { return }
          try Console.confirm(
            "Each store will need its 12 words again, and device-only and fading items will not open. "
              + "Switch without copying any key?", call)
          try keys(call).switchWithoutCopying(to: target)
          try call.report(
            "This device uses \(target.phrase) now. Run 'coffer secret-key restore' for each store.",
            json: ["keystore": .string(target.rawValue)])
        },
      ]
    ) { call in
      let kind = try keys(call).kind()
      if call[.json] {
        return try call.output.json(["keystore": kind.map { .string($0.rawValue) } ?? .null])
      }
      try call.output.line(kind?.rawValue ?? "None has been picked yet.")
    }
  }

  static var doctor: Command {
    Command(
      "doctor", "Say what protects this device, and what does not",
      details: "It changes nothing, and needs no password."
    ) { call in
      let findings = try call.store.findings()
      if call[.json] { return try call.output.jsonArray(findings) { $0.json(\.forCommand) } }
      let style = call.output.style
      try call.output.table(
        findings.flatMap { finding in
          let level = finding.level.rawValue
          let mark =
            finding.level == .problem
            ? style.red(level) : finding.level == .ok ? level : style.yellow(level)
          let lines = [finding.sentence, finding.advice?.forCommand].compactMap {
            $0?.utf8.printable
          }.joined(
            separator: " "
          )
          .wrapped(to: min(call.output.width ?? 100, 100) - 10)
          return lines.enumerated().map { [$0 == 0 ? mark : "", $1] }
        })
    }
  }

  private static func remove(_ method: QuickUnlock) -> Command {
    Command("remove", "Stop unlocking this way", aliases: ["off"]) { call in
      try call.unlockWithPassword().perform(EndQuickUnlock(method))
      try call.report(
        "The \(method.word) no longer unlocks this store.",
        json: .object([(method.rawValue, .bool(false))]))
    }
  }

  private static var quickUnlockLimits: String {
    "The password is still asked for every \(QuickUnlockLease.days) days and after 'coffer lock --hard', and changing it ends this."
  }
}

extension QuickUnlock {
  fileprivate var word: String { self == .pin ? "PIN" : rawValue }
}

extension Call {
  fileprivate func reportSetUp(_ method: QuickUnlock) throws {
    try report(
      "Done. Use it with 'coffer unlock --\(method.rawValue)'.",
      json: .object([(method.rawValue, .bool(true))]))
    let who = method == .pin ? "learns the PIN" : "can put your finger on the reader"
    Console.warn(
      "Anyone who \(who) can now open this vault here, and so learn that it exists. This device "
        + "also shows that the store has a \(method.word): if it opens no vault that you would "
        + "show, that gives away another.")
  }
}
