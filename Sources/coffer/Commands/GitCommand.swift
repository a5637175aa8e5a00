import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var gitCredential: Command {
    let action = Argument.required(
      "ACTION", "What git asks for", values: .suggested(["get", "store", "erase"]))
    return Command(
      "git-credential", "Serve logins to git",
      details: """
        git gets any login whose URL has the same scheme, host and port. What git saves goes under \
        Git/ with the tag git-credential, and only those items does it ever change or remove. \
        Any other login that the host refuses is kept from git until its password changes, so that \
        git asks you for a token.
        """,
      arguments: [action],
      examples: ["git config --global credential.helper '!coffer git-credential'"]
    ) { call in
      // git's protocol has a helper ignore what it does not know.
      let verb = call[action].text
      guard ["get", "store", "erase"].contains(verb),
        let login = try GitLogin(readingFrom: .standardInput)
      else { return }
      let asker = Asker(
        .caller,
        wantsTo:
          "\(verb == "get" ? "use" : "update") your login for \(Pinentry.name(login.url.utf8))",
        on: verb == "get" ? .program : .followUp)
      let vault = try call.openVault(for: asker)
      guard verb == "get" else {
        return try verb == "store"
          ? vault.perform(SaveGitLogin(login)) : vault.perform(RejectGitLogin(login))
      }
      guard let found = try login.answer(from: vault) else { return }
      let lines = [
        ("username", found.username.map { Array($0.utf8) }), ("password", found.password),
      ]
      .compactMap { key, value in value.map { Array("\(key)=".utf8) + $0 } }
      guard !lines.joined().contains(where: { $0 == 0 || $0 == 10 || $0 == 13 }) else {
        throw CofferError(
          .invalid,
          "That login has a line break or a zero byte, which git cannot take. Mend it with 'coffer edit'."
        )
      }
      for line in lines { try call.output.write(line + [10]) }
    }
  }
}

extension GitLogin {
  /// The login that git is to have. Whenever there was a choice or a refusal, the person is told.
  fileprivate func answer(from vault: any VaultAccess) throws -> GitLogin? {
    let offer = try vault.perform(FindGitLogin(for: self))
    let place = url.utf8.printable
    let advice = "Name one with: git config credential.username NAME"
    if let login = offer.login {
      if offer.accounts.count > 1 {
        Console.say(
          "coffer: Using \(offer.accounts[0].asAccount), one of \(offer.accounts.count) accounts for \(place). \(advice)"
        )
      }
      return login
    }
    for item in offer.refused {
      Console.say(
        "coffer: \(place) has refused the password of \(item.asAccount). Give git a token, and Coffer will keep it."
      )
    }
    guard !offer.accounts.isEmpty else { return nil }
    Console.say("coffer: It is not clear which account git should use for \(place). \(advice)")
    for (index, item) in offer.accounts.enumerated() {
      Console.say("  \(index + 1)  \(item.asAccount)")
    }
    return try Self.choose(among: offer.accounts).flatMap {
      try vault.perform(FindGitLogin(for: self, choice: $0.id)).login
    }
  }

  /// Nil for none of them, or if git would not ask at the terminal either.
  private static func choose(among accounts: [Item]) throws -> Item? {
    let setting = CurrentProcess.variable("GIT_TERMINAL_PROMPT")?.text.lowercased() ?? ""
    guard !["0", "false", "no", "off"].contains(setting), let terminal = Terminal.current else {
      return nil
    }
    while true {
      let typed = try terminal.ask("Which one? Press Enter for none. ", until: Console.stop).text
      if typed.isEmpty { return nil }
      if let number = Int(typed), (1...accounts.count).contains(number) {
        return accounts[number - 1]
      }
    }
  }

  /// Reads git's description of a credential. Nil if it names no host.
  fileprivate init?(readingFrom input: Descriptor) throws {
    var text: [UInt8] = []
    var byte: [UInt8] = [0]
    // It ends at a blank line, after which the input may stay open.
    while text.suffix(2) != [10, 10], try input.read(into: &byte, 0..<1, until: Console.stop) == 1 {
      guard text.count < 1 << 20 else {
        throw UsageError("git's request is over 1 MiB. Check what runs this command.")
      }
      text += byte
    }
    var values: [ByteString: ByteString] = [:]
    for line in text.split(separator: 10) {
      guard let equals = line.firstIndex(of: UInt8(ascii: "=")) else { continue }
      values[ByteString(line[..<equals])] = ByteString(
        line[(equals + 1)...].dropLast(line.last == 13 ? 1 : 0))
    }
    guard let scheme = values["protocol"]?.text, let host = values["host"]?.text,
      !(scheme + host).utf8.contains(where: #"/\@?# "#.utf8.contains)
    else { return nil }
    let path = values["path"].map { "/" + $0.text } ?? ""
    self.init(
      url: "\(scheme)://\(host)\(path)", username: values["username"]?.text,
      password: values["password"].map { Array($0.bytes) })
  }
}

extension Item {
  fileprivate var asAccount: String {
    "'\(path)'" + (username.map { " (user \($0.utf8.printable))" } ?? "")
  }
}
