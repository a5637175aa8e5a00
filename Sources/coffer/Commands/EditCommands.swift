import CofferAgent
import CofferCommandLine
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Option {
  fileprivate static let type = value(
    "type", short: "t", "TYPE", "The kind of item (login by default)",
    values: .choices(ItemType.addable.map(\.rawValue)))
  fileprivate static let username = value(
    "username", short: "u", "NAME", "Set the user name", aliases: ["user"])
  fileprivate static let url = list("url", "URL", "Set the URL")
  fileprivate static let tag = list("tag", "TAG", "Add a tag")
  fileprivate static let favorite = flag(
    "favorite", "Mark it as a favourite", aliases: ["favourite"])
  fileprivate static let attach = list("attach", "FILE", "Attach a copy of FILE", values: .file)
  fileprivate static let fieldFile = list("field-file", "NAME=FILE", "Set the field NAME from FILE")
  fileprivate static let generate = flag("generate", short: "g", "Make a random password")
  fileprivate static let unchecked = flag(
    "unchecked", "Store a wallet's phrase exactly, though it is not BIP39")

  fileprivate static let addURL = list("add-url", "URL", "Add a URL to those that it has")
  fileprivate static let removeURL = list("remove-url", "URL", "Remove a URL")
  fileprivate static let untag = list("untag", "TAG", "Remove a tag", aliases: ["remove-tag"])
  fileprivate static let unfavorite = flag(
    "no-favorite", "Unmark it as a favourite", aliases: ["no-favourite", "unfavorite"])
  fileprivate static let detach = list("detach", "NAME", "Remove an attachment")
  fileprivate static let remove = flag("remove", "Remove FIELD")
  fileprivate static let untilLock = flag(
    "until-lock", "Keep a card's code in the agent's memory alone, and never save it")

  fileprivate static var ofAdd: [Option] {
    [
      .type, .username, .url, .tag, .favorite, .attach, .fieldFile, .unchecked, .fade, .deviceOnly,
      .generate,
    ] + recipe
  }

  fileprivate static var ofEdit: [Option] {
    ofAdd + [.addURL, .removeURL, .untag, .unfavorite, .detach, .remove, .keep]
  }
}

extension Command {
  static var add: Command {
    let force = Option.force("Move an item that is at PATH to the trash")
    return Command(
      "add", "Save a login, note, card, identity, one-time code, wallet or SSH key",
      details: """
        The main secret (a password, the text of a note, the number of a card or a document, a \
        wallet's phrase, a private key) comes from a prompt or from standard input. One final line \
        end is dropped, except from notes. Folders are made as they are needed.

        A wallet's phrase is 12 to 24 English BIP39 words, in any case and with any numbering and \
        line breaks. Its checksum is checked. A one-time code is an otpauth URI, a base32 secret or a \
        picture of a QR code.
        """,
      aliases: ["insert", "new"], arguments: [.path], options: Option.ofAdd + [force],
      examples: [
        "coffer add Work/GitHub --username ann --url https://github.com --generate",
        "coffer add Recipes/Bread --type note < bread.txt",
      ]
    ) { call in
      let type = call[.type].map { ItemType(rawValue: $0.text) } ?? .login
      var changes = try call.optionChanges(for: type)
      let generated = try call.generatedPassword()
      let keeping = try call.keeping() ?? .usual
      try call.checkOptions(type: type, field: .sealed(type.fields[0]))
      let vault = try call.consenting(to: call.openVault())
      try vault.perform(CheckVacancy(of: call.path, replacing: call[force]))
      let main = type.fields[0]
      let secret =
        try generated
        ?? SecretInput.value(of: .sealed(main), called: "\(main.name) for \(call.path)")
      // Now, so that nobody types a passphrase in vain.
      if main == .phrase && !call[.unchecked] { _ = try Wallet.canonical(secret) }
      changes = [.field(main.name, bytes: secret)] + (try call.otherFields(of: type)) + changes
      if call[.unchecked] { changes = changes.map(\.unchecked) }
      let item = try call.saving(in: vault) {
        try $0.perform(
          AddItem(call.path, type: type, changes, keeping: keeping, replacing: call[force]))
      }
      if secret.isEmpty { Console.warn("No \(main.name) was given. Set it with 'coffer edit'.") }
      let how = generated == nil ? "." : " with a random \(main.name). 'coffer get' prints it."
      try call.report("Added \(item.path)\(how)", json: item.json)
      keeping.explain()
    }
  }

  static var edit: Command {
    let field = Argument.optional(
      "FIELD", "The field to set; a new name makes a custom field", values: .fieldNames)
    return Command(
      "edit", "Change an item",
      details: """
        FIELD, by default the main secret, is set from a prompt or from standard input. With options \
        alone, nothing is read. What is replaced stays in the item's history.
        """,
      aliases: ["set"], arguments: [.path, field],
      options: Option.ofEdit + [.untilLock],
      examples: [
        "coffer edit Work/GitHub --generate", "coffer edit Work/GitHub 'Recovery code'",
        "coffer edit Work/GitHub --tag code --attach codes.pdf",
        "coffer edit Cards/Visa code --until-lock",
      ]
    ) { call in
      let name = try call[field].map { try call.text($0, "FIELD") }
      if call[.untilLock] { return try call.holdCode(named: name) }
      let generated = try call.generatedPassword()
      if call[.remove] && (name == nil || generated != nil) {
        throw call.misuse("'--remove' needs a FIELD, and does not go with '--generate'.")
      }
      let keeping = try call.keeping()
      let vault = try call.consenting(to: call.openVault())
      let before = try vault.perform(GetDetails(of: call.path, reveal: false))
      let type = before.item.type
      guard type != .folder, call[.type].map({ $0.text == type.rawValue }) != false else {
        throw call.misuse(
          type == .folder ? "A folder has no fields." : "An item's type cannot be changed.")
      }
      let named = NamedField(name, type: type, existing: before.item.fields)
      try call.checkOptions(type: type, field: named)
      var changes = try call.optionChanges(for: type)
      if let name, call[.remove] {
        changes.append(.removeField(name))
      } else if name != nil || generated != nil
        || (changes.isEmpty && !call.has(.type) && keeping == nil)
      {
        guard type != .file || name != nil else {
          throw call.misuse(
            "Name a FIELD, such as notes. 'coffer put --force' replaces a file's content.")
        }
        let value =
          try generated
          ?? SecretInput.value(
            of: named, called: "new \(name ?? type.mainField) for \(before.item.path)")
        guard !value.isEmpty else {
          throw call.misuse(
            "The value is empty, so nothing was changed. '--remove' takes a field away.")
        }
        changes.append(Change(.set(field: name, value: value)))
      }
      if call[.unchecked] { changes = changes.map(\.unchecked) }
      let item = try call.saving(in: vault) {
        try $0.perform(EditItem(call.path, changes, keeping: keeping))
      }
      defer { keeping?.explain() }
      if before.item.fades != nil, item.fades == nil { Console.warn("It no longer fades.") }
      for added in item.fields
      where !before.item.fields.contains(added)
        && !type.fields.contains(where: { $0.name == added })
      {
        guard
          let close = suggestions(for: added, among: type.fields.map(\.name) + ["username"]).first
        else { continue }
        Console.warn("That made a new custom field. Did you mean '\(close)'?")
      }
      try call.report(
        item == before.item ? "\(item.path) is like that already." : "Changed \(item.path).",
        json: item.json)
    }
  }
}

extension Values {
  static var fieldNames: Values {
    .suggested(["password", "username", "otp", "url", "urls", "notes", "tags", "title"])
  }
}

extension Call {
  /// The changes that the options ask for.
  fileprivate func optionChanges(for type: ItemType) throws -> [Change] {
    func texts(_ option: Option, _ what: String) throws -> [String] {
      try all(option).map { try text($0, what) }
    }
    guard !(has(.favorite) && has(.unfavorite)) else {
      throw misuse("Give '--favorite' or '--no-favorite', not both.")
    }
    var changes = try texts(.username, "The user name").map(Change.username)
    if has(.url) { changes.append(.removeField("urls")) }
    changes += try texts(.removeURL, "The URL").map(Change.removeURL)
    changes += try (texts(.url, "The URL") + texts(.addURL, "The URL")).map(Change.addURL)
    changes +=
      try texts(.untag, "The tag").map(Change.removeTag) + texts(.tag, "The tag").map(Change.addTag)
    if has(.favorite) || has(.unfavorite) { changes.append(.favorite(has(.favorite))) }
    changes += all(.detach).map { Change(.detach(Name($0))) }
    changes += all(.attach).map { Change(.attach(FilePath(bytes: $0))) }
    return try changes + all(.fieldFile).map { try fieldFromFile($0, type: type) }
  }

  fileprivate func generatedPassword() throws -> [UInt8]? {
    if self[.generate] { return try generator().next() }
    if let other = Option.recipe.first(where: has) {
      throw misuse("'\(other.long)' goes with '--generate'.")
    }
    return nil
  }

  fileprivate func checkOptions(type: ItemType, field: NamedField) throws {
    guard type == .wallet || !has(.unchecked) else {
      throw misuse("'--unchecked' is for a wallet's phrase.")
    }
    guard field != .sealed(.phrase) || !has(.generate) else {
      throw misuse("'--generate' makes passwords. Have your wallet make its phrase.")
    }
    guard field != .sealed(.otp) || !has(.generate) else {
      throw misuse("'--generate' makes passwords. The site gives you a one-time code's secret.")
    }
  }

  /// Gives a card's security code to the agent, and not to the store.
  fileprivate func holdCode(named name: String?) throws {
    if let other = (Option.ofEdit + [.folderPasswordFile]).first(where: has) {
      throw misuse("'--until-lock' does not go with '\(other.long)'.")
    }
    let store = try store
    guard let agent = try store.agent else {
      throw CofferError(
        .locked, "No agent is running to keep the code. Run 'coffer unlock', then try again.")
    }
    guard !hasPasswordSource else {
      throw UsageError(
        "Given a password, a command does without the agent, which alone would know the code. "
          + "Leave out --password-file, --password-command and COFFER_PASSWORD_FILE.")
    }
    let card = try agent.perform(GetDetails(of: path, reveal: false)).item
    guard card.isCode(name) else { throw CofferError.notACardCode }
    let code = try SecretInput.value(of: .sealed(.code), called: "code for \(card.path)")
    let item = try agent.perform(HoldCode(code, for: path))
    try report(
      "The code of \(item.path) is kept until the vault locks, and is not saved.", json: item.json)
  }

  /// At a terminal, the rest of a card, an identity or a wallet.
  fileprivate func otherFields(of type: ItemType) throws -> [Change] {
    guard [.card, .identity, .wallet].contains(type), Descriptor.standardInput.isTerminal,
      Terminal.current != nil
    else { return [] }
    Console.say("Press Enter to skip any of these.")
    return try type.fields.dropFirst().filter { !$0.isMultiline }.compactMap { kind in
      let value = try SecretInput.value(
        of: .sealed(kind), called: kind.name == "pin" ? "PIN" : kind.name)
      return value.isEmpty ? nil : .field(kind.name, bytes: value)
    }
  }

  private func fieldFromFile(_ pair: [UInt8], type: ItemType) throws -> Change {
    guard let equals = pair.firstIndex(of: UInt8(ascii: "=")) else {
      throw misuse("'--field-file' takes NAME=FILE.")
    }
    let name = try text(Array(pair[..<equals]), "The field's name")
    let input: Descriptor
    do { input = try Descriptor(reading: FilePath(bytes: Array(pair[(equals + 1)...]))) } catch {
      // What follows the sign may be the secret itself, so it is not repeated.
      throw misuse(
        "The file for the field '\(name.utf8.printable)' cannot be read. '--field-file' takes a file, not a value."
      )
    }
    return .field(
      name,
      bytes: try SecretInput.value(of: NamedField(name, type: type, existing: []), from: input))
  }
}
