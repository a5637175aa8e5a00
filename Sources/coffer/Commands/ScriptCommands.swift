import CofferAgent
import CofferCommandLine
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var run: Command {
    let env = Option.list("env", short: "e", "VAR=PATH[:FIELD]", "Set VAR to an item's value")
    let command = Argument.list("CMD", "The program and its arguments, after --", values: .file)
    return Command(
      "run", "Run a program with secrets in its environment",
      details: "The program takes this command's place, so its exit code and signals are its own.",
      arguments: [command], options: [env] + Option.quickUnlock,
      examples: ["coffer run --env PGPASSWORD=Work/DB --env PGUSER=Work/DB:username -- psql"]
    ) { call in
      guard call.has(env) else { throw call.misuse("Name a secret with '--env VAR=PATH'.") }
      let wanted = try call[env].map(call.assignment)
      // Taken now, because opening a keystore can add to it. The program is to have the secrets
      // that were named, and not the way to all the others.
      var environment = CurrentProcess.environment.filter {
        !$0.starts(with: "COFFER_PASSWORD_FILE=".utf8)
      }
      try call.revealing { vault in
        for (name, path, field) in wanted {
          let value = try vault.perform(GetValue(of: field, in: path))
          guard !value.contains(0) else {
            throw CofferError(
              .invalid,
              "The value of '\(path)' has a zero byte, which no variable can hold. Pipe it from 'coffer get'."
            )
          }
          let start = name + "=".utf8
          environment = environment.filter { !$0.starts(with: start) } + [start + value]
        }
      }
      try CurrentProcess.become(call[command], environment: environment)
    }
  }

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

  static var sshAgent: Command {
    Command(
      "ssh-agent", "Print the setting that has ssh use the vault's keys",
      details:
        "While the vault is unlocked, its SSH items sign without ever leaving the agent. The socket's path stays the same, so it can be given to IdentityAgent too.",
      examples: [
        "coffer add Keys/laptop --type ssh < ~/.ssh/id_ed25519", "eval \"$(coffer ssh-agent)\"",
      ]
    ) { call in
      let socket = try AgentAddress(of: call.store).sshSocket
      if call[.json] { return try call.output.json(["sshSocket": "\(socket)"]) }
      let quoted = socket.bytes.flatMap { $0 == UInt8(ascii: "'") ? Array(#"'\''"#.utf8) : [$0] }
      try call.output.write(Array("export SSH_AUTH_SOCK='".utf8) + quoted + "'\n".utf8)
    }
  }
}

extension Call {
  /// Splits `VAR=PATH[:FIELD]` at the first colon that has no backslash before it.
  fileprivate func assignment(_ text: [UInt8]) throws -> (
    name: [UInt8], path: ItemPath, field: String?
  ) {
    guard let equals = text.firstIndex(of: UInt8(ascii: "=")), equals > 0 else {
      throw misuse("'--env' takes VAR=PATH or VAR=PATH:FIELD.")
    }
    var end = equals + 1
    while end < text.count, text[end] != UInt8(ascii: ":") {
      end += text[end] == UInt8(ascii: "\\") ? 2 : 1
    }
    let field = end < text.count ? try self.text(Array(text[(end + 1)...]), "FIELD") : nil
    return (
      Array(text[..<equals]), ItemPath(parsing: Array(text[(equals + 1)..<min(end, text.count)])),
      field
    )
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
