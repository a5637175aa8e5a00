import CofferAgent
import CofferCommandLine
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Command {
  static var edit: Command {
    let field = Argument.optional(
      "FIELD", "The field to set; a new name makes a custom field", values: .fieldNames)
    return Command(
      "edit", "Change an item",
      details: """
        FIELD, by default the main secret, is set from a prompt or from standard input. With options \
        alone, nothing is read. What is replaced stays in the item's history.

        A picture's caption is its notes. With --taken, --rotate and --album, PATH may be a folder, \
        for all the pictures and films in it. No file is altered.

        With --editor, the text is in a file that is only in memory, and goes when the editor ends.
        """,
      aliases: ["set"], arguments: [.path, field],
      options: ItemOption.ofEdit + [ItemOption.untilLock] + Option.quickUnlock,
      examples: [
        "coffer edit Work/GitHub --generate", "coffer edit Work/GitHub 'Recovery code'",
        "coffer edit Work/GitHub notes --editor", "coffer edit Bank/Giro Branch --kind text",
        "coffer edit Work/GitHub --tag code --attach codes.pdf",
        "coffer edit Scans/wedding.jpg --taken 1985-06-01 --rotate 90 --album Family",
        "coffer edit Cards/Visa code --until-lock",
      ]
    ) { call in
      let name = try call[field].map { try call.text($0, "FIELD") }
      if call[ItemOption.untilLock] { return try call.holdCode(named: name) }
      try ItemEdit(call, field: name).run()
    }
  }
}

/// One run of `edit`.
private struct ItemEdit {
  private let call: Call
  private let vault: any VaultAccess
  private let keeping: Keeping?
  /// The item as it was.
  private let item: Item
  /// The field as it was named, if it was.
  private let name: String?
  private let field: NamedField

  init(_ call: Call, field name: String?) throws {
    let sources = [ItemOption.remove, ItemOption.generate, ItemOption.editor].filter(call.has)
    guard sources.count <= 1 else {
      throw call.misuse("'\(sources[0].long)' does not go with '\(sources[1].long)'.")
    }
    if name == nil, let option = [ItemOption.remove, ItemOption.kind].first(where: call.has) {
      throw call.misuse("'\(option.long)' needs a FIELD.")
    }
    try call.checkRecipe()
    (self.call, self.name, keeping) = (call, name, try call.keeping())
    vault = try call.consenting(to: call.openVault())
    let path = try call.choosing([call[.path]], in: vault)[0]
    item = try vault.perform(GetDetails(of: path, reveal: false)).item
    let others = ItemOption.ofEdit.filter(call.has).count - PictureOption.all.filter(call.has).count
    guard
      item.type != .folder
        || others == 0 && name == nil && PictureOption.all.contains(where: call.has)
    else {
      throw call.misuse("A folder has no fields.")
    }
    guard call[ItemOption.type].map(\.text) ?? item.type.rawValue == item.type.rawValue else {
      throw call.misuse("An item's type cannot be changed.")
    }
    field = NamedField(name, type: item.type, existing: item.fields)
    try call.checkOptions(type: item.type, field: field)
  }

  func run() throws {
    if item.type == .folder { return try changePictures() }
    let changes = try call.optionChanges(for: item.type)
    let isOnlyKind = call.has(ItemOption.kind) && item.fields.contains(fieldName) && isTyped
    let wantsValue =
      call[ItemOption.generate] || call[ItemOption.editor]
      || (name == nil
        ? changes.isEmpty && !call.has(ItemOption.type) && keeping == nil : !isOnlyKind)
    if let name, call[ItemOption.remove] { return try report(save(changes + [.removeField(name)])) }
    guard wantsValue else { return try report(save(changes)) }
    guard item.type != .file || name != nil else {
      throw call.misuse(
        "Name a FIELD, such as notes. 'coffer put --force' replaces a file's content.")
    }
    if call[ItemOption.editor] { return try report(saveFromEditor(with: changes)) }
    let value =
      try call.generated(for: field, of: item.type, title: item.path.title)
      ?? SecretInput.value(of: field, called: "new \(name ?? item.type.mainField) for \(item.path)")
    let isOnlyKindAfterAll =
      value.isEmpty && call.has(ItemOption.kind) && item.fields.contains(fieldName)
    try report(save(isOnlyKindAfterAll ? changes : changes + [setting(value)]))
  }

  private func changePictures() throws {
    let count = try vault.perform(ChangePictures([ItemPath(item.id)], call.pictureChanges()))
    try call.report("Changed \(Human.count(count, "picture")).", json: ["changed": .int(count)])
  }

  private var fieldName: String { if case .sealed(let spec) = field { spec.name } else { "" } }

  private var isTyped: Bool { Descriptor.standardInput.isTerminal }

  private func setting(_ value: [UInt8]) throws -> Change {
    guard !value.isEmpty else {
      throw call.misuse(
        "The value is empty, so nothing was changed. '--remove' takes a field away.")
    }
    return Change(.set(field: name, value: value))
  }

  private func save(_ changes: [Change]) throws -> Item {
    var all = call[ItemOption.unchecked] ? changes.map(\.unchecked) : changes
    if let name, let kind = call.choice(ItemOption.kind, as: FieldKind.self) {
      all.append(.kind(kind, of: name))
    }
    return try call.saving(in: vault, at: item.path.plain) { vault in
      do { return try vault.perform(EditItem(ItemPath(item.id), all, keeping: keeping)) } catch let
        error as CofferError where error.kind == .notFound
      {
        // An id tells nothing of a folder that has locked meanwhile. Its path does.
        _ = try vault.perform(ListItems(in: item.path.parent, recursively: false, limit: 0))
        throw error
      }
    }
  }

  /// A person whose text is refused gets the editor back, with that text in it. If there is no terminal
  /// to say why, the text stays in its file.
  private func saveFromEditor(with changes: [Change]) throws -> Item {
    let before = try presentValue()
    let shown =
      before.isEmpty || before.last == 10 || field == .sealed(.notes) ? before : before + [10]
    let editor = try TextEditor(text: shown)
    while true {
      let text = try editor.run()
      guard text != shown else { return try save(changes) }
      if !field.isGuarded, let now = try? presentValue(), now != before {
        Console.warn("It was changed elsewhere meanwhile. 'coffer history' has that value.")
      }
      do {
        return try save(changes + [setting(SecretInput.value(of: field, written: text))])
      } catch let error as CofferError where error.kind != .cancelled {
        guard let terminal = Terminal.current else {
          Console.warn(
            "Your text is not saved. It is in '\(try editor.keepText())', in memory and not encrypted. Delete that file once you have saved the text."
          )
          throw error
        }
        Console.report(error)
        _ = try terminal.ask(
          "Press Enter to edit it again, or Ctrl-C to give it up. ", until: Console.stop)
      }
    }
  }

  /// Empty if it has none.
  private func presentValue() throws -> [UInt8] {
    let isMissing =
      switch field {
      case .sealed(let spec): !item.fields.contains(spec.name)
      case .username: item.username == nil
      case .url: item.urls.isEmpty
      default: false
      }
    // To set one URL is to set them all.
    let request = GetValue(of: field == .url ? "urls" : name, in: ItemPath(item.id))
    return isMissing ? [] : try call.revealing(in: vault) { try $0.perform(request) }
  }

  private func report(_ saved: Item) throws {
    defer { keeping?.explain() }
    if item.fades != nil, saved.fades == nil { Console.warn("It no longer fades.") }
    for added in saved.fields where !item.fields.contains(added) && item.type.ownField(added) == nil
    {
      guard
        let close = suggestions(for: added, among: item.type.fields.map(\.name) + ["username"])
          .first
      else { continue }
      Console.warn("That made a new custom field. Did you mean '\(close)'?")
    }
    try call.report(
      saved == item ? "\(saved.path) is like that already." : "Changed \(saved.path).",
      json: saved.json)
  }
}

extension Call {
  /// Gives a card's security code to the agent, and not to the store.
  fileprivate func holdCode(named name: String?) throws {
    if let other = (ItemOption.ofEdit + [.folderPasswordFile]).first(where: has) {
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
}
