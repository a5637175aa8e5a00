import CofferCommandLine
import CofferCrypto
import CofferKit
import CofferSystem

/// Getting from a command's options to an open vault.
extension Call {
  var store: Store {
    get throws {
      guard self[.store] != [] else { throw misuse("'--store' is empty.") }
      var store = Store(folder: self[.store].map(FilePath.init(bytes:)), environment: .live)
      store.monitor = Monitor.console().monitor
      return store
    }
  }

  /// The password from a file or a command, if one is named.
  func givenPassword() throws -> SecretBytes? {
    if let command = self[.passwordCommand] {
      guard !has(.passwordFile) else {
        throw misuse("Give '--password-file' or '--password-command', not both.")
      }
      return try SecretInput.read(command: command, "A password")
    }
    let file = self[.passwordFile] ?? CurrentProcess.variable("COFFER_PASSWORD_FILE")
    return try file.map { try SecretInput.read(file: $0, "A password") }
  }

  func givenSecretKey() throws -> SecretKey? {
    try self[.wordsFile].map { try SecretKey(words: SecretInput.read(file: $0, "The words")) }
  }

  /// Opens the vault with the password that is given, or else asks for it.
  func unlock(prompt: String = "Vault password") throws -> Vault {
    let store = try store
    let doors = try store.doors(secretKey: givenSecretKey())
    if let password = try givenPassword() {
      return try store.unlock(with: Password(password), at: doors)
    }
    guard let terminal = Terminal.current else {
      throw CofferError(
        .locked,
        "The vault is locked, and there is no terminal to ask for its password. "
          + "Give it with --password-file or --password-command.")
    }
    var triesLeft = 3
    while true {
      do {
        return try store.unlock(with: Password(SecretInput.ask(prompt, at: terminal)), at: doors)
      } catch let error as CofferError where error.kind == .wrongPassword && triesLeft > 1 {
        triesLeft -= 1
        Console.say("Wrong password.")
      }
    }
  }
}
