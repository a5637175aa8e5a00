import CofferCommandLine
import CofferCredentials
import CofferExchange
import CofferKit
import CofferSystem

extension Command {
  static var add: Command {
    let force = Option.force("Move an item that is at PATH to the trash")
    return Command(
      "add", "Save a login, note, card, document, one-time code, wallet or key",
      details: """
        The main secret (a password, the text of a note, the number of a card or a document, a \
        wallet's phrase, a private key) comes from a prompt or from standard input. One final line \
        end is dropped, except from notes and keys. Folders are made as they are needed.

        A wallet's phrase is 12 to 24 English BIP39 words, in any case and with any numbering and \
        line breaks. Its checksum is checked. A one-time code is an otpauth URI, a base32 secret or a \
        picture of a QR code.
        """,
      aliases: ["insert", "new"], arguments: [.unlistedPath],
      options: ItemOption.ofAdd + [force, .another],
      examples: [
        "coffer add Work/GitHub --username ann --url https://github.com --generate",
        "coffer add Recipes/Bread --type note < bread.txt",
        "coffer add Work/GitHub --another --username bot",
        "coffer add Keys/laptop --type ssh --generate",
      ]
    ) { call in
      let type = call[ItemOption.type].map { ItemType(rawValue: $0.text) } ?? .login
      var changes = try call.optionChanges(for: type)
      let main = type.fields[0]
      try call.checkRecipe()
      try call.refuseAnother(with: force)
      let keeping = try call.keeping() ?? .usual
      try call.checkOptions(type: type, field: .sealed(main))
      let generated = try call.generated(for: .sealed(main), of: type, title: call.path.title)
      let vault = try call.consenting(to: call.openVault())
      do {
        try vault.perform(
          CheckVacancy(of: call.path, replacing: call[force], another: call[.another]))
      } catch let error as CofferError where error.message.remedies == [.replaceItem] {
        throw CofferError(
          .conflict,
          "'\(call.path)' is already there. Choose another name, keep both with --another, or replace it with --force."
        )
      }
      let secret =
        try generated
        ?? SecretInput.value(of: .sealed(main), called: "\(main.name) for \(call.path)")
      // Now, so that nobody types a passphrase in vain.
      if main == .phrase && !call[ItemOption.unchecked] { _ = try Wallet.canonical(secret) }
      changes = [.field(main.name, bytes: secret)] + (try call.otherFields(of: type)) + changes
      if call[ItemOption.unchecked] { changes = changes.map(\.unchecked) }
      let item = try call.saving(in: vault) {
        try $0.perform(
          AddItem(
            call.path, type: type, changes, keeping: keeping, replacing: call[force],
            another: call[.another]))
      }
      if secret.isEmpty { Console.warn("No \(main.name) was given. Set it with 'coffer edit'.") }
      let how =
        generated == nil
        ? "."
        : type == .ssh
          ? " with a new Ed25519 key. 'coffer get PATH public-key' prints what servers need."
          : " with a random \(main.name). 'coffer get' prints it."
      try call.report("Added \(item.path)\(how)", json: item.json)
      keeping.explain()
    }
  }
}

extension Call {
  /// At a terminal, the rest of an item that is more than its main secret.
  fileprivate func otherFields(of type: ItemType) throws -> [Change] {
    guard ![.login, .note, .otp, .ssh].contains(type), Descriptor.standardInput.isTerminal,
      Terminal.current != nil
    else { return [] }
    Console.say("Press Enter to skip any of these.")
    return try type.fields.dropFirst().filter { !$0.isMultiline }.compactMap { spec in
      let value = try SecretInput.value(
        of: .sealed(spec),
        called: ["pin", "iban", "swift"].contains(spec.name) ? spec.name.uppercased() : spec.name)
      return value.isEmpty ? nil : .field(spec.name, bytes: value)
    }
  }
}
