import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Something that the vault holds and cannot show or finish until a folder's password is given.
package struct Waiting: Sendable {
  package let folder: Entry
  package let path: ItemPath
  package let reason: Reason.Obstacle
  package let records: Set<Identifier>

  package var message: Message {
    let remedy: Remedy? =
      switch reason {
      case .contested: .unlockForConflicts
      case .unsealed: .unlockFolderToSeal
      case .formerPassword: .unprotectFolder
      case .otherPassword: .unlockWithOtherPassword
      case .twoPasswords: .keepOneFolderPassword
      case .lostKey: nil
      }
    return Message(.waiting(reason, folder: path, count: records.count), remedy: remedy)
  }
}

extension Snapshot {
  /// Nothing is hidden in silence: all that is out of sight for another reason than that its folder
  /// is locked, by path.
  package func waiting() throws -> [Waiting] {
    var hidden: [Identifier: Set<Identifier>] = [:]
    for case (let id, let key?) in visibility.hidden { hidden[key, default: []].insert(id) }
    var all: [Waiting] = []
    for (key, home) in visibility.homes.sorted(by: { $0.key < $1.key }) {
      guard let folder = tree.entries[home] else { continue }
      func add(_ reason: Reason.Obstacle, _ records: Set<Identifier>?) {
        guard let records, !records.isEmpty else { return }
        all.append(
          Waiting(folder: folder, path: tree.path(of: folder), reason: reason, records: records))
      }
      guard try !wraps(of: [key]).isEmpty else {
        add(.lostKey, hidden[key])
        continue
      }
      let kin = folder.locks.filter { firstKey(of: $0) == firstKey(of: key) }
      if try tree.isLive(folder) && key == kin.first && kin.flatMap(ownWraps).count > 1 {
        add(.twoPasswords, [key])
      }
      guard tree.isLive(folder), folderKeys[key] == nil else { continue }
      add(.contested, visibility.contested[key])
      add(.unsealed, visibility.unsealed[key])
      if tree.locks[home] == nil { add(.formerPassword, hidden[key]) }
      if tree.locks[home]?.isOpen == true { add(.otherPassword, hidden[key]) }
    }
    return all.sorted { "\($0.path)" < "\($1.path)" }
  }

  /// What to say whenever the vault is opened, since an answer may be wrong or short without it.
  package func warnings() throws -> [Message] {
    var lines = [absence?.message, visibility.fadeProblem].compactMap(\.self)
    if visibility.altered > 0 { lines.append(Message(.alteredEnvelope)) }
    guard !visibility.keysInUse.isEmpty else { return lines }
    return try lines
      + waiting().filter { waiting in
        waiting.reason == .contested
          ? waiting.records.contains { tree.entries[$0] != nil }
          : ![.unsealed, .twoPasswords].contains(waiting.reason)
      }.map(\.message)
  }
}

extension Snapshot {
  /// Says what waits, but for what is said whenever the vault is opened.
  @discardableResult
  package func tellOfWaiting(to monitor: Monitor) throws -> [Waiting] {
    let (all, said) = (try waiting(), try warnings())
    for message in all.map(\.message) where !said.contains(message) { monitor.tell(message) }
    for remote in shared.remotes where !remote.view.heads.allSatisfy(\.isMerged) {
      monitor.tell(Message(.offered(remote: remote.target.bytes.printable), remedy: .reviewOffered))
    }
    return all
  }
}
