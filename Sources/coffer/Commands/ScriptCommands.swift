import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var run: Command {
    let env = Option.list("env", short: "e", "VAR=PATH[:FIELD]", "Set VAR to an item's value")
    let envFile = Option.list(
      "env-file", "FILE", "Set the variables of FILE, with its references filled in", values: .file)
    let command = Argument.list("CMD", "The program and its arguments, after --", values: .file)
    return Command(
      "run", "Run a program with secrets in its environment",
      details: """
        The program takes this command's place, so its exit code and signals are its own. In a file \
        of NAME=VALUE lines, a value is filled in if it is coffer://PATH[:FIELD], or where it has \
        {{ coffer://PATH[:FIELD] }}. If any is missing, nothing starts.
        """,
      arguments: [command], options: [env, envFile] + Option.quickUnlock,
      examples: [
        "coffer run --env PGPASSWORD=Work/DB --env PGUSER=Work/DB:username -- psql",
        "coffer run --env-file .env -- npm start",
      ]
    ) { call in
      guard call.has(env) || call.has(envFile) else {
        throw call.misuse("Name a secret with '--env VAR=PATH', or a file with '--env-file'.")
      }
      let files = try call[envFile].map { path in
        let input = try Descriptor(reading: FilePath(bytes: path))
        return (input, try naming(input) { try EnvFile(parsing: input.readTemplate()) })
      }
      let named = try call[env].map(call.assignment)
      // Taken now, because opening a keystore can add to it. The program is to have the secrets
      // that were named, and not the way to all the others.
      let inherited = CurrentProcess.environment.filter {
        !$0.starts(with: "COFFER_PASSWORD_FILE=".utf8)
      }
      let settings = try call.revealing { vault in
        try files.flatMap { input, file in
          try naming(input) { try file.variables.map { try setting($0, from: vault) } }
        } + named.map { try setting($0, from: vault) }
      }
      var names: Set<ByteString> = []
      let environment = (inherited + settings).reversed().filter {
        names.insert(ByteString($0.prefix { $0 != UInt8(ascii: "=") })).inserted
      }
      try CurrentProcess.become(call[command], environment: environment.reversed())
    }
  }

  static var inject: Command {
    let file = Argument.optional("FILE", "The template; standard input by default", values: .file)
    return Command(
      "inject", "Fill the references in a template, and print it",
      details: """
        Each {{ coffer://PATH[:FIELD] }} becomes that value, exactly and with no quoting. All else \
        stays as it is. If any is missing, nothing is printed.
        """,
      arguments: [file], options: Option.quickUnlock,
      examples: ["coffer inject config.tpl | ssh web 'cat > config'"]
    ) { call in
      let path = call[file].flatMap { $0 == Array("-".utf8) ? nil : FilePath(bytes: $0) }
      let input = try path.map(Descriptor.init(reading:)) ?? .standardInput
      let template = try naming(input) { try Template(parsing: input.readTemplate()[...]) }
      if template.hasBareReference {
        Console.warn("A coffer:// with no {{ and }} around it is left as it is.")
      }
      let text = try call.revealing { vault in
        try naming(input) { try template.filled(from: vault) }
      }
      if call[.json] { return try call.output.json(["value": JSON(exactly: text)]) }
      try call.output.writeContent(text[...])
    }
  }

  /// `NAME=VALUE`.
  private static func setting(
    _ variable: (name: [UInt8], value: Template), from vault: any VaultAccess
  ) throws -> [UInt8] {
    let value = try variable.value.filled(from: vault)
    guard !value.contains(0) else {
      throw CofferError(
        .invalid,
        "The value for \(variable.name.printable) has a zero byte, which no variable can hold. Pipe it from 'coffer get'."
      )
    }
    return variable.name + "=".utf8 + value
  }

  /// Leads a failure with the name of the file that it is about.
  private static func naming<Result>(_ input: Descriptor, _ work: () throws -> Result) throws
    -> Result
  {
    do { return try work() } catch let error as CofferError {
      throw error.introduced(by: "\(input.name):")
    }
  }
}

extension Descriptor {
  fileprivate func readTemplate() throws -> [UInt8] {
    guard let text = try readAll(limit: Template.limit, until: Console.stop) else {
      throw CofferError(.invalid, "It is over \(Template.limit >> 20) MiB. Split it.")
    }
    return text
  }
}

extension Call {
  /// Reads `VAR=PATH[:FIELD]`.
  fileprivate func assignment(_ text: [UInt8]) throws -> (name: [UInt8], value: Template) {
    guard let equals = text.firstIndex(of: UInt8(ascii: "=")), equals > 0 else {
      throw misuse("'--env' takes VAR=PATH or VAR=PATH:FIELD.")
    }
    return (Array(text[..<equals]), Template(Reference(parsing: text[(equals + 1)...])))
  }
}
