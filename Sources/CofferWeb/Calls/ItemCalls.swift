import CofferAgent
import CofferCredentials
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  static let itemCalls: Calls = [
    "types": { _ in
      .object(ItemType.addable.map { ($0.rawValue, .array($0.fields.map(\.json))) })
    },
    "reservedFields": { _ in JSON(strings: NamedField.reservedNames) },
    "item": {
      try $0.provenVault().perform(GetDetails(of: $0.path(), reveal: $0.has("reveal"))).json
    },
    "history": {
      .array(
        try $0.provenVault().perform(GetHistory(of: $0.path(), reveal: $0.has("reveal"))).map(
          \.json))
    },
    "value": {
      JSON(exactly: try $0.provenVault().perform(GetValue(of: $0.text("field"), in: $0.path())))
    },
    "copy": done { call in
      _ = try call.vault
      try Clipboard.copy(call.bytes("text"))
    },
    "code": { .string(try $0.vault.perform(IssueCode(of: $0.path(), at: nil, counter: nil)).text) },
    // With a time given, a code that follows a counter is refused and not used up.
    "timedCode": { call in
      let (vault, now) = (try call.vault, Int(SystemClock().now.seconds))
      let code = try vault.perform(IssueCode(of: call.path(), at: now, counter: nil))
      let ends = now + (code.secondsLeft ?? 0)
      let next = try vault.perform(IssueCode(of: call.path(), at: ends, counter: nil))
      return [
        "code": .string(code.text), "ends": .int(ends), "period": .int(next.secondsLeft ?? 1),
      ]
    },
    "add": { call in
      let item = try call.vault.perform(
        AddItem(
          call.destination, type: ItemType(rawValue: call.text("type")), call.changes,
          keeping: call.keeping, another: true))
      return try call.holdingCode(for: item).json
    },
    "edit": { call in
      try call.forEachID {
        try call.holdingCode(for: $0.perform(EditItem($1, call.changes, keeping: nil)))
      }
    },
    "keep": { call in try call.forEachID { try $0.perform(EditItem($1, [], keeping: call.keeping)) }
    },
    "newSSHKey": { .string(try SSHKey.generate(comment: $0.text("comment")).text) },
    "wifiCode": { call in
      let fields = try call.vault.perform(GetDetails(of: call.path(), reveal: true)).fields
      func text(_ name: String) -> String { fields.first { $0.name == name }?.value?.text ?? "" }
      let network = WiFiNetwork(
        name: text("network"), password: text("password"), security: text("security"))
      return JSON(strings: try QRCode(network.codeText).lines)
    },
    "passkey": { try $0.vault.perform(GetPasskey($0.path())).json },
    "passkeyBackup": { call in
      guard let backup = Passkey.Backup(rawValue: try call.text("backup")) else {
        throw misuse("backup")
      }
      return try call.vault.perform(SetPasskeyBackup(call.path(), to: backup)).json
    },
    "startFadeTimer": { try $0.openStore.startFadeTimer().map { .string($0.forApp) } ?? .null },
    "revert": { try $0.vault.perform(RestoreRevision($0.number("revision"), of: $0.path())).json },
    "forgetHistory": { .int(try $0.vault.perform(ForgetHistory(of: $0.path(), keeping: 0))) },
  ]
}

extension Call {
  fileprivate func forEachID(_ work: (AgentClient, ItemPath) throws -> Item) throws -> JSON {
    let vault = try watchedVault
    return JSON(try ids.map { try work(vault, $0) })
  }

  fileprivate func holdingCode(for card: Item) throws -> Item {
    try form["heldCode"].map { try vault.perform(HoldCode($0, for: ItemPath(card.id))) } ?? card
  }

  /// The page names only what the person changed, so a stale form reverts nothing else.
  fileprivate var changes: [Change] {
    let set = zip(texts("set"), form.all("to")).map { Change.field($0, bytes: $1) }
    let kinds = zip(texts("kindOf"), texts("kind")).map {
      Change.kind(FieldKind(rawValue: $1) ?? .secret, of: $0)
    }
    let changes: [[Change]] = [
      texts("clear").map(Change.removeField), has("unchecked") ? set.map(\.unchecked) : set,
      kinds,
      texts("removeURL").map(Change.removeURL), texts("addURL").map(Change.addURL),
      texts("removeTag").map(Change.removeTag), texts("addTag").map(Change.addTag),
      texts("detach").map(Change.detach),
    ]
    return Array(changes.joined())
  }
}

extension PasskeySummary {
  fileprivate var json: JSON {
    ["site": .string(relyingParty), "user": .string(userName), "backup": .string(backup.rawValue)]
  }
}

extension FieldSpec {
  fileprivate var json: JSON {
    [
      "name": .string(name), "kind": .string(kind.rawValue),
      "multiline": .bool(isMultiline),
      "aliases": JSON(strings: aliases),
    ]
  }
}
