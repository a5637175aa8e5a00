import CofferCatalog
import CofferCrypto
import CofferLedger

/// A stored file, as it stood when it was chosen for an ``Examination``.
struct FileToExamine: Sendable {
  let id: Identifier
  let path: ItemPath
  /// All that it has had, the first one first.
  let names: [Name]
  /// The degrees by which the person has turned it.
  let turn: Int
  let side: Side
  let file: StoredFile
  private let note: MediaNote?

  /// Nil if the entry is no live file, or if its note, or its lack of one, is not wanted.
  init?(_ entry: Entry, in tree: Tree, of vault: Vault, if isWanted: (MediaNote?) -> Bool) throws {
    guard entry.type == .file, tree.isLive(entry) else { return nil }
    let open = try vault.storage.open(entry)
    guard let content = open.record.content else { return nil }
    note = open.record.note(on: content.stream)
    guard isWanted(note) else { return nil }
    let titles = open.record.edits.flatMap(\.values).filter { $0.field == Field.title }
    (id, path) = (entry.id, tree.path(of: entry))
    names = titles.map { Name($0.data) } + [entry.title]
    (turn, side) = (entry.shot?.media.turn ?? 0, tree.protection(of: entry.id).side)
    file = try open.file(attachment: nil, at: path)
  }

  /// Its record as it is now. Nil if it has gone out of sight, or its content or its note is another.
  func record(in tree: Tree) throws -> Record? {
    guard let record = try tree.entries[id]?.record, record.content?.stream == file.stream.id,
      record.note(on: file.stream.id) == note
    else { return nil }
    return record
  }
}
