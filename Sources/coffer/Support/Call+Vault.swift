import CofferAgent
import CofferCommandLine
import CofferCrypto
import CofferFront
import CofferKit
import CofferLedger
import CofferSystem

extension Option {
  static let keyPINFile = value(
    "key-pin-file", "FILE", "Read a security key's PIN from FILE", values: .file)
}

/// One command takes one touch, however many times it names its store.
private let secretKeysAtHand = SecretKeysAtHand()

/// Getting from a command's options to an open vault.
extension Call {
  var store: Store {
    get throws {
      guard self[.store] != [] else { throw misuse("'--store' is empty.") }
      var environment = try Environment.ofProgram
      environment.securityKeyPIN = securityKeyPIN(from: .keyPINFile)
      environment.secretKeysAtHand = secretKeysAtHand
      // A command that an agent serves must not hold a key when that locks.
      if hasPasswordSource { secretKeysAtHand.keep() }
      var store = Store(folder: self[.store].map(FilePath.init(bytes:)), environment: environment)
      store.monitor = Monitor.console().monitor
      store.acceptsPoorHiding = self[.yes]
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
    return try passwordFile.map { try SecretInput.read(file: $0, "A password") }
  }

  func givenSecretKey() throws -> SecretKey? {
    try self[.wordsFile].map { try SecretKey(words: SecretInput.read(file: $0, "The words")) }
  }

  /// The vault, with the locked folders open whose password is given.
  ///
  /// - Parameters:
  ///   - focus: The one path that will be looked up.
  ///   - asker: Who gets a dialog even without `--ask`.
  func openVault(withFolders: Bool = true, focus: ItemPath? = nil, for asker: Asker? = nil) throws
    -> any VaultAccess
  {
    let vault = try reachVault(
      focus: self[.folderPasswordFile] == nil ? focus : nil, for: asker ?? self.asker)
    return withFolders ? try openingFolders(in: vault) : vault
  }

  func openingFolders<Access: VaultAccess>(in vault: Access) throws -> Access {
    guard let file = self[.folderPasswordFile] else { return vault }
    return try vault.proceed(
      OpenFolders(with: Password(SecretInput.read(file: file, "A password"))))
  }

  /// The vault: opened here if a password is given, or else the agent's. With no agent, it asks at
  /// the terminal or in a dialog, and starts one.
  private func reachVault(focus: ItemPath?, for asker: Asker?) throws -> any VaultAccess {
    guard !hasPasswordSource else { return try unlockKeepingPassword(focus: focus).0 }
    let store = try store
    let address = try AgentAddress(of: store)
    if let agent = try AgentClient(at: address, monitor: store.monitor) {
      return LockWatch.follow(agent)
    }
    if let dialog = try dialog(for: asker) {
      return try dialog.unlock { try open(store, with: $0) } ?? reachVault(focus: focus, for: asker)
    }
    guard try Console.canAsk || quickUnlock() != nil else {
      try checkSecretKey(of: store)
      throw CofferError(
        .locked,
        "The vault is locked, and there is no terminal to ask for its password. "
          + "Run 'coffer unlock' first, or give it with --password-file or --password-command.")
    }
    let ticket = try chosenTicket(for: store, at: store.keyedHeaders(secretKey: givenSecretKey()))
    return try open(store, with: ticket)
  }

  /// Starts an agent, unless vaults are to lock immediately.
  private func open(_ store: Store, with ticket: Ticket) throws -> any VaultAccess {
    let seconds = store.preferences.idleSeconds
    guard seconds > 0 else { return try store.openHere(ticket) }
    let started: String
    do {
      started = try AgentProcess.start(for: store, with: ticket, idleSeconds: seconds)
    } catch let error as CofferError where error.kind == .failed {
      Console.warn(Message("The vault will not stay unlocked.", because: error))
      return try store.openHere(ticket)
    }
    Console.say(Human.unlocked(for: seconds))
    // Another unlock may have overtaken this one, and its vault must not get this command's work.
    guard let agent = try store.agent, agent.id == started else {
      return try store.openHere(ticket)
    }
    // It was given this moment, so a wallet does not ask for it again.
    try agent.prove(ticket)
    return LockWatch.follow(agent)
  }

  /// Opens the vault with its password, even if an agent holds it.
  ///
  /// - Parameter secretKey: In place of what the options give.
  func unlockWithPassword(prompt: String = "Vault password", secretKey: SecretKey? = nil) throws
    -> Vault
  {
    try unlockKeepingPassword(prompt: prompt, secretKey: secretKey).0
  }

  /// The same, with the password.
  func unlockKeepingPassword(
    prompt: String = "Vault password", secretKey: SecretKey? = nil, focus: ItemPath? = nil
  ) throws
    -> (Vault, Password)
  {
    var store = try store
    store.focus = focus
    try store.endEarlierAgent()
    guard hasPasswordSource || Console.canAsk else {
      try checkSecretKey(of: store)
      throw Self.noWayToAskForPassword
    }
    let keyedHeaders = try store.keyedHeaders(secretKey: secretKey ?? givenSecretKey())
    return try withPassword(prompt: prompt) {
      (try store.openHere(store.ticket(for: $0, at: keyedHeaders)), $0)
    }
  }

  /// Throws if the Secret Key is wrong or missing. It asks for no touch, which could lead nowhere.
  private func checkSecretKey(of store: Store) throws {
    guard let given = try givenSecretKey() else { return try store.requireSecretKey() }
    _ = try store.keyedHeaders(secretKey: given)
  }

  private static var noWayToAskForPassword: CofferError {
    CofferError(
      .locked,
      "The vault's password is needed, and there is no terminal to ask for it. "
        + "Give it with --password-file or --password-command.")
  }

  /// Checks the password that is given, or else asks for it.
  func ticket(for store: Store, at keyedHeaders: [KeyedHeader], prompt: String = "Vault password")
    throws
    -> Ticket
  {
    try withPassword(prompt: prompt) { try store.ticket(for: $0, at: keyedHeaders) }
  }

  /// Runs `use` on the password that is given, or else on one that is typed, in up to three tries.
  func withPassword<Result>(prompt: String = "Vault password", _ use: (Password) throws -> Result)
    throws -> Result
  {
    if let password = try givenPassword() { return try use(Password(password)) }
    guard let terminal = Terminal.current else { throw Self.noWayToAskForPassword }
    return try retrying(unless: false) { try use(Password(SecretInput.ask(prompt, at: terminal))) }
  }

  /// Gives `work`, which asks for a password, three tries, or one if the password is given.
  func retrying<Result>(unless isGiven: Bool, _ work: () throws -> Result) throws -> Result {
    var triesLeft = isGiven ? 1 : 3
    while true {
      do {
        return try work()
      } catch let error as CofferError where error.isWrongPassword && triesLeft > 1 {
        triesLeft -= 1
        Console.say("Wrong password.")
      }
    }
  }

  /// Saves what a person has typed. If the agent locked while they typed, it asks for the password
  /// of the same vault, so that the typing is not lost.
  ///
  /// - Parameter item: Where it goes, if the command's argument is not its path.
  func saving(
    in vault: any VaultAccess, at item: ItemPath? = nil, _ work: (any VaultAccess) throws -> Item
  ) throws -> Item {
    do { return try vault.showing("Storing", work) } catch let error as CofferError
      where (error.kind == .locked || error.reason == .agentEnded) && vault is AgentClient
      && Terminal.current != nil
    {
      Console.say("The vault locked meanwhile. Give its password to save this.")
      // Only Ctrl-C or Ctrl-D gives the typing up.
      while true {
        do {
          let reopened = try unlockWithPassword()
          if reopened.id == vault.id {
            return try openingFolder(of: item ?? path, in: reopened).showing("Storing", work)
          }
          Console.say("That is not the password of the vault that was open.")
        } catch let error as CofferError where error.isWrongPassword && !has(.wordsFile) {
          Console.say("Wrong password.")
        } catch let error as CofferError where isMendable(error) {
          Console.report(error)
          _ = try Terminal.current?.ask("Press Enter to try again. ", until: Console.stop)
        }
      }
    }
  }

  /// Whether a person can do something about a failure to get the Secret Key from a security key.
  private func isMendable(_ error: CofferError) -> Bool {
    error.message.remedies.contains(.useWords)
      && !(error.kind == .wrongPassword && has(.keyPINFile))
  }

  /// The vault with the locked folder open that an item is in, if it is in one.
  private func openingFolder(of item: ItemPath, in vault: Vault) throws -> Vault {
    var opened = vault
    while try opened.perform(IsInLockedFolder(item)), let terminal = Terminal.current {
      do {
        let typed = try SecretInput.ask("Folder password", at: terminal)
        opened = try opened.proceed(OpenFolders(with: Password(typed)))
      } catch let error as CofferError where error.kind == .wrongPassword {
        Console.say("Wrong password.")
      }
    }
    return opened
  }

  /// A PIN or a password, from the file that `option` names or else from the terminal.
  func secret(from option: OptionOf<[UInt8]?>, prompt: String, isNew: Bool = false) throws
    -> SecretBytes
  {
    if let file = self[option] { return try SecretInput.read(file: file, prompt) }
    guard let terminal = Terminal.current else {
      throw CofferError(
        .locked, "\(prompt): there is no terminal to ask at. Give it with \(option.long).")
    }
    return try isNew
      ? SecretInput.askTwice(prompt, at: terminal) : SecretInput.ask(prompt, at: terminal)
  }

  /// Gives a security key's PIN, from the file that `option` names or else from the terminal.
  func securityKeyPIN(from option: OptionOf<[UInt8]?>) -> @Sendable (String) throws -> SecretBytes {
    { [file = self[option]] name in
      if let file { return try SecretInput.read(file: file, "A PIN") }
      guard let terminal = Terminal.current else {
        throw CofferError(.locked, .securityKeyPINNeeded(name: name))
          .adding("There is no terminal to ask at. Give it with \(option.long).")
      }
      return try SecretInput.ask("PIN of the security key '\(name.utf8.printable)'", at: terminal)
    }
  }

  var hasPasswordSource: Bool { has(.passwordCommand) || passwordFile != nil }

  private var passwordFile: [UInt8]? {
    self[.passwordFile] ?? CurrentProcess.variable("COFFER_PASSWORD_FILE")
  }
}

extension CofferError {
  /// A security key's PIN is never tried again unasked, since a few wrong ones block it.
  fileprivate var isWrongPassword: Bool {
    if case .wrongSecurityKeyPIN = reason { false } else { kind == .wrongPassword }
  }
}
