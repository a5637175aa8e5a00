import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// What bringing a mirror into step has done.
package struct MirrorReport: Codable, Sendable {
  package let target: Name
  package var isDone = false
  /// How many items the file has added or changed here, and how many of those it has put in the trash.
  package var changed = 0
  package var trashed = 0
  /// How many wait for what another device has done to arrive by a sync.
  package var waiting = 0
  /// The items among those that it has taken out of the file.
  var withdrawn: [String] = []
  /// The titles of the entries among those that it has written.
  var awaited: [String] = []
  /// How many such entries have been written over or deleted while they waited.
  var vanished = 0
  /// The titles of the entries that are new while the mirror's folder is locked or gone.
  var homeless: [String] = []
  package var isWritten = false
  /// Whether there is now anything for other devices to learn.
  var hasChangedVault = false
  /// The items that were changed in the file and here at once.
  package var conflicts: [ItemPath] = []
  /// Items in the trash, each with what was changed in an entry after its item had left the mirror.
  package var salvaged: [ItemPath] = []
  /// The items that have just gone into the file without an attachment that is too large for it.
  var withLargeAttachments: [ItemPath] = []
  package var problems: [CofferError] = []

  init(target: Name) { self.target = target }

  /// What a person should hear even of a round that they have not asked for.
  package var notices: [Message] {
    let name = target.bytes.printable
    var all: [Message] = salvaged.map {
      Message(
        "'\($0)' was changed or restored in \(name) after it had left the mirror. What was changed is in the trash.",
        remedy: .restoreFromTrash)
    }
    if waiting > 0, !problems.contains(whyItWaits.keepingOutOfStep(target)) {
      all.append(whyItWaits.introduced(by: "The mirror \(name) waits.").message)
    }
    if vanished > 0 {
      let count = vanished == 1 ? "an entry" : "\(vanished) entries"
      all.append(
        "What another of your devices had changed in \(count) is no longer in \(name), and has not arrived here. Sync that device. If it is lost, put an earlier version of the file beside this one, with a word added to its name."
      )
    }
    if let first = withLargeAttachments.first {
      let more =
        withLargeAttachments.count == 1 ? "" : " and \(withLargeAttachments.count - 1) more"
      all.append(
        "Attachments of over \(RecordReader.attachmentLimit >> 20) MiB stay out of \(name), since a phone's AutoFill has little memory: those of '\(first)'\(more)."
      )
    }
    if trashed > 0 {
      let count = trashed == 1 ? "One item was" : "\(trashed) items were"
      all.append(
        Message("\(count) deleted in \(name). The trash keeps what is deleted for 30 days."))
    }
    return all
      + conflicts.map {
        Message(
          "'\($0)' was changed here and in \(name) at once, and both values are kept.",
          remedy: .settleConflicts)
      }
  }

  var whyItWaits: CofferError {
    guard waiting == withdrawn.count else {
      return CofferError(
        .failed,
        "Another of your devices has changed \(awaited.isEmpty ? "folders" : Self.list(awaited)) there, and has not synced since.",
        remedy: .stopWaitingAtMirror)
    }
    return CofferError(
      .failed,
      "Another of your devices has locked, moved or purged these, and has not synced since, so they stay out of the file: \(Self.list(withdrawn)).",
      remedy: .putBackInMirror)
  }

  var whyItIsEmpty: CofferError {
    let text =
      "The folder of the mirror \(target.bytes.printable) is locked or gone, so the file holds none of its items."
    guard !homeless.isEmpty else { return CofferError(.locked, text, remedy: .removeMirror) }
    return CofferError(
      .locked,
      "\(text) These have been added there, and are in the file alone: \(Self.list(homeless)). To keep them, import the file, or if the folder is locked, take its password off."
    )
  }

  private static func list(_ names: [String]) -> String {
    names.prefix(20).map { "'\($0)'" }.joined(separator: ", ")
      + (names.count > 20 ? " and \(names.count - 20) more" : "")
  }

  /// - Parameter documents: The file, and the copies of it.
  mutating func add(_ intake: Intake, in snapshot: Snapshot, naming documents: [KeePassDocument])
    throws
  {
    func node(_ uuid: Identifier) -> KeePassNode? {
      documents.lazy.compactMap { $0.nodes[uuid] }.first
    }
    func title(of node: KeePassNode) -> String { node.title.utf8.prefix(80).printable }
    let entries = intake.changed.compactMap { snapshot.tree.entries[$0] }
    let items = entries.filter { !$0.isFolder }
    changed += items.count
    let (written, keptOut) = (intake.waiting.written, intake.waiting.keptOut)
    waiting = written.union(keptOut).count
    withdrawn = keptOut.subtracting(written).compactMap { intake.ids.owner(of: $0, in: snapshot) }
      .compactMap { snapshot.tree.entries[$0] }.map { "\(snapshot.exactPath(of: $0))" }.sorted()
    awaited = written.compactMap(node).filter { !$0.isGroup }.map(title).sorted()
    (vanished, homeless) = (intake.vanished, intake.homeless.compactMap(node).map(title).sorted())
    hasChangedVault = hasChangedVault || snapshot.isChanged
    trashed += items.count { intake.trashed.contains($0.id) }
    conflicts += try entries.filter {
      try intake.contested.contains($0.id) && snapshot.tree.isLive($0)
        && !snapshot.open($0).conflicts.isEmpty
    }
    .map(snapshot.exactPath).sorted { "\($0)" < "\($1)" }
    salvaged += intake.salvaged.compactMap { snapshot.tree.entries[$0] }.map(snapshot.tree.path)
    problems = intake.failures.sorted { $0.key < $1.key }.map { uuid, error in
      error.introduced(
        by:
          "'\(node(uuid).map(title) ?? "")' in \(target.bytes.printable) cannot be taken in, and stays there as it is."
      )
    }
  }
}
