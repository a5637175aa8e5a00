import CofferCatalog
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
  var withdrawn: [ItemPath] = []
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
        "'\($0)' was changed in \(name) after it had left the mirror. What was changed is in the trash.",
        remedy: .restoreFromTrash)
    }
    if waiting > 0 {
      all.append(
        "Some entries of \(name) were changed by another of your devices. They wait until that one and this have synced."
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
        "Some entries wait for another of your devices, which has written them and has not synced since.",
        remedy: .stopWaitingAtMirror)
    }
    let named = withdrawn.prefix(20).map { "'\($0)'" }.joined(separator: ", ")
    let more = withdrawn.count > 20 ? " and \(withdrawn.count - 20) more" : ""
    return CofferError(
      .failed,
      "Another of your devices has locked, moved or purged these, and has not synced since, so they stay out of the file: \(named)\(more).",
      remedy: .putBackInMirror)
  }

  mutating func add(_ intake: Intake, in snapshot: Snapshot, naming document: KeePassDocument)
    throws
  {
    let entries = intake.changed.compactMap { snapshot.tree.entries[$0] }
    let items = entries.filter { !$0.isFolder }
    changed += items.count
    waiting = intake.waiting.uuids.count
    withdrawn = intake.waiting.withdrawn.compactMap { snapshot.tree.entries[$0] }
      .map(snapshot.exactPath).sorted { "\($0)" < "\($1)" }
    hasChangedVault = hasChangedVault || snapshot.isChanged
    trashed += items.count { intake.trashed.contains($0.id) }
    conflicts += try entries.filter {
      try snapshot.tree.isLive($0) && !snapshot.open($0).conflicts.isEmpty
    }
    .map(snapshot.exactPath).sorted { "\($0)" < "\($1)" }
    salvaged += intake.salvaged.compactMap { snapshot.tree.entries[$0] }.map(snapshot.tree.path)
    problems = intake.failures.sorted { $0.key < $1.key }.map { uuid, error in
      let title = document.nodes[uuid]?.title.utf8.prefix(80).printable ?? ""
      return error.introduced(
        by: "'\(title)' in \(target.bytes.printable) cannot be taken in, and stays there as it is.")
    }
  }
}
