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
