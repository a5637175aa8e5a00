import CofferCommandLine
import CofferCredentials
import CofferCrypto
import CofferExchange
import CofferKit
import CofferSystem

/// Reading secrets from files, commands, standard input and the terminal.
enum SecretInput {
  static func read(file path: [UInt8], _ what: String) throws -> SecretBytes {
    try read(Descriptor(reading: FilePath(bytes: path)), what)
  }

  /// What a shell command prints.
  static func read(command: [UInt8], _ what: String) throws -> SecretBytes {
    // Unless it is the terminal, standard input holds this command's own data.
    let child = try Subprocess(
      [Array("/bin/sh".utf8), Array("-c".utf8), command],
      input: Descriptor.standardInput.isTerminal ? .inherit : .null, output: .pipe)
    let secret = try child.output.map { try read($0, what) }
    let status = try child.wait(until: Console.stop)
    guard let secret, status.succeeded else {
      throw CofferError(.failed, "The password command \(status). Run it by itself to see why.")
    }
    return secret
  }

  static func ask(_ prompt: String, at terminal: Terminal) throws -> SecretBytes {
    try SecretBytes.ask("\(prompt): ", at: terminal, limit: Password.limit, until: Console.stop)
  }

  /// Asks until the same thing is typed twice.
  static func askTwice(_ prompt: String, at terminal: Terminal) throws -> SecretBytes {
    for _ in 0..<3 {
      let first = try ask(prompt, at: terminal)
      if try first.count == 0 || first == ask("Again, to be sure", at: terminal) { return first }
      Console.say("Those differ.")
    }
    throw UsageError("The two never matched, and nothing was changed. Try again.")
  }

  /// A password that is being chosen. A weak one gets a warning.
  ///
  /// - Parameter option: The option that gives it where there is no terminal.
  static func newPassword(given: SecretBytes?, option: String) throws -> Password {
    Password(try newSecret("New password", given: given, option: option))
  }

  /// The same, as bytes.
  static func newSecret(_ prompt: String, given: SecretBytes?, option: String) throws -> SecretBytes
  {
    guard let secret = try given ?? Terminal.current.map({ try askTwice(prompt, at: $0) })
    else {
      throw CofferError(
        .locked, "There is no terminal to ask for the new password. Give it with \(option).")
    }
    if secret.count > 0 && Strength(of: secret).isWeak {
      Console.warn("That password is weak. Five or more random words are far harder to guess.")
    }
    return secret
  }

  /// The value of a field: typed at a prompt if standard input is the terminal, or else all of
  /// standard input without one final line end. Notes and SSH keys keep theirs.
  static func value(of field: NamedField, called name: String) throws -> [UInt8] {
    let spec: FieldSpec? = if case .sealed(let spec) = field { spec } else { nil }
    guard Descriptor.standardInput.isTerminal, let terminal = Terminal.current else {
      return try value(of: field, from: .standardInput)
    }
    if spec == .otp {
      return try ask("Setup key or otpauth URI", at: terminal).withCopy { $0.map { $0 } }
    }
    let label = (name.prefix(1).uppercased() + name.dropFirst()).utf8.printable
    if spec?.isMultiline == true || field == .urls || field == .tags {
      let lines = try terminal.askLines(
        "\(label) (end with Ctrl-D on a new line):\n", echo: spec == nil || spec == .notes,
        limit: Change.valueLimit, until: Console.stop)
      return spec == .notes ? lines : Array(lines.withoutFinalLineEnd)
    }
    guard spec?.isMasked == true else { return try terminal.ask("\(label): ", until: Console.stop) }
    return try askTwice(label, at: terminal).withCopy { $0.map { $0 } }
  }

  static func value(of field: NamedField, from input: Descriptor) throws -> [UInt8] {
    guard let bytes = try input.readAll(limit: Change.valueLimit + 2, until: Console.stop) else {
      throw CofferError.valueTooLarge
    }
    if field == .sealed(.otp) && QRPicture.isPicture(bytes) {
      return Array(try QRPicture.onlyCode(in: bytes[...], until: Console.stop).utf8)
    }
    return value(of: field, written: bytes)
  }

  /// Text from a file, without one final line end. Notes and SSH keys keep theirs.
  static func value(of field: NamedField, written text: [UInt8]) -> [UInt8] {
    [.sealed(.notes), .sealed(ItemType.ssh.fields[0])].contains(field)
      ? text : Array(text.withoutFinalLineEnd)
  }

  private static func read(_ input: Descriptor, _ what: String) throws -> SecretBytes {
    guard let secret = try SecretBytes.read(from: input, limit: Password.limit, until: Console.stop)
    else {
      throw UsageError(
        "\(what) may have at most \(Password.limit) bytes. Check where it comes from.")
    }
    return secret
  }
}
