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
        Git/ with the tag git-credential, and only those items does it ever change or remove.
        """,
      arguments: [action],
      examples: ["git config --global credential.helper '!coffer git-credential'"]
    ) { call in
      // git's protocol has a helper ignore what it does not know.
      let verb = call[action].text
      guard ["get", "store", "erase"].contains(verb),
        let login = try GitLogin(readingFrom: .standardInput)
      else { return }
      let vault = try call.openVault()
      guard verb == "get" else {
        return try verb == "store"
          ? vault.perform(SaveGitLogin(login)) : vault.perform(RejectGitLogin(login))
      }
      guard let found = try vault.perform(FindGitLogin(for: login)) else { return }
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
