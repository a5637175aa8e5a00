import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Every true conflict, by path.
package struct ListConflicts: VaultRequest, WireRequest {
  package static let name = "conflict.list"
  package static let policy = Policy.use

  /// Whether to open the masked values too. A wallet's never are.
  private let reveal: Bool

  package init(reveal: Bool) { self.reveal = reveal }

  package func run(in vault: Vault) throws -> [Conflict] {
    try vault.catalog.tidy()
    return try vault.catalog.read { snapshot in
      let tree = snapshot.tree
      let open = try tree.placed.filter(tree.isLive).flatMap { entry in
        let open = try vault.storage.open(entry)
        return try open.conflicts.map { field in
          Conflict(
            item: try snapshot.describe(entry), field: Field.label(field),
            choices: try entry.heads(of: field, in: tree).map {
              var choice = try choice(
                $0, of: open, in: tree, at: vault.now, reveal: reveal && entry.type != .wallet)
              choice.device = snapshot.shared.name(of: DeviceID(leading: $0.edit))
              return choice
            })
        }
      }
      let locked = try snapshot.tellOfWaiting(to: vault.monitor).filter { $0.reason == .contested }
        .map {
          Conflict(item: try snapshot.describe($0.folder), field: Conflict.lockedItems, choices: [])
        }
      return (open + locked).sorted {
        ("\($0.item.path)", $0.field) < ("\($1.item.path)", $1.field)
      }
    }
  }

  private func choice(
    _ head: (edit: Identifier, value: Value), of open: OpenRecord, in tree: Tree, at now: Instant,
    reveal: Bool
  ) throws -> Conflict.Choice {
    let time = Timestamp(open.record.edits.first { $0.id == head.edit }?.time ?? now)
    func noted(_ note: String) -> Conflict.Choice {
      Conflict.Choice(time: time, value: nil, note: note)
    }
    let value = head.value
    switch value.form {
    case .cleared: return noted("removed")
    case .file: return noted("a file of \(try open.record.file(in: value).stream.size) bytes")
    case .sealed:
      let name = Field.secret.member(value.field) ?? ""
      let isShown = reveal || !open.record.spec(of: name).isMasked
      return Conflict.Choice(
        time: time, value: isShown ? try open.plaintext(of: value) : nil, note: nil)
    case .open where value.field == Field.parent:
      let folder = tree.entries[try Identifier(decoding: value.data)].flatMap {
        $0.isPlaced ? $0 : nil
      }
      return noted(folder.map { "in \(tree.path(of: $0))" } ?? "at the top")
    case .open where value.field == Field.urls:
      let list = urls(in: value).map(\.bytes).joined(separator: [UInt8(ascii: " ")])
      return Conflict.Choice(time: time, value: Array(list), note: nil)
    case .open
    where value.field == Field.title || value.field == Field.username
      || Field.isOfPicture(value.field) && !value.data.isEmpty
      || Field.kind.member(value.field) != nil:
      return Conflict.Choice(time: time, value: Array(value.data), note: nil)
    default: return noted("set")
    }
  }
}
