import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Something that the vault holds and cannot show or finish until a folder's password is given.
package struct Waiting: Sendable, CustomStringConvertible {
  package enum Reason: Sendable {
    /// Items have a conflict, or were changed in two places.
    case contested
    /// Items came from a device that had not heard of the lock.
    case unsealed
    /// Items are under a password that the folder no longer has.
    case formerPassword
    /// Items are under a second password, which the folder got on another device.
    case otherPassword
    /// Its password was changed in two places, or an earlier one has been brought back.
    case twoPasswords
    /// The vault has no wrap of the items' key.
    case lostKey
  }

  package let folder: Entry
  package let path: ItemPath
  package let reason: Reason
  package let records: Set<Identifier>

  package var description: String {
    let items = records.count == 1 ? "1 item" : "\(records.count) items"
    return switch reason {
    case .contested:
      "Changes to \(items) of '\(path)' may be in conflict, and wait for its password. Run 'coffer conflicts' with the folder unlocked."
    case .unsealed:
      "\(items) in '\(path)' came without its lock, and will wait for 'coffer folder unlock' to be sealed."
    case .formerPassword:
      "The password that '\(path)' used to have still hides \(items). Run 'coffer folder unprotect' on it."
    case .otherPassword:
      "A password that '\(path)' got on another device hides \(items). Run 'coffer folder unlock' with that one too."
    case .twoPasswords:
      "More than one password opens '\(path)', as they were set on two devices. Run 'coffer folder passwd' to have only one."
    case .lostKey:
      "The key to \(items) in '\(path)' is missing. Sync every device, or restore an archive that has the folder."
    }
  }
}

extension Snapshot {
  /// Nothing is hidden in silence: all that is out of sight for another reason than that its folder
  /// is locked, by path.
  package func waiting() throws -> [Waiting] {
    var hidden: [Identifier: Set<Identifier>] = [:]
    for case (let id, let key?) in sight.hidden { hidden[key, default: []].insert(id) }
    var all: [Waiting] = []
    for (key, home) in sight.homes.sorted(by: { $0.key < $1.key }) {
      guard let folder = tree.entries[home] else { continue }
      func add(_ reason: Waiting.Reason, _ records: Set<Identifier>?) {
        guard let records, !records.isEmpty else { return }
        all.append(
          Waiting(folder: folder, path: tree.path(of: folder), reason: reason, records: records))
      }
      guard try !wraps(of: key).isEmpty else {
        add(.lostKey, hidden[key])
        continue
      }
      if try tree.isLive(folder) && wraps(of: key).count > 1 { add(.twoPasswords, [key]) }
      guard tree.isLive(folder), folderKeys[key] == nil else { continue }
      add(.contested, sight.contested[key])
      add(.unsealed, sight.unsealed[key])
      if tree.locks[home] == nil { add(.formerPassword, hidden[key]) }
      if tree.locks[home]?.isOpen == true { add(.otherPassword, hidden[key]) }
    }
    return all.sorted { "\($0.path)" < "\($1.path)" }
  }

  /// What to say whenever the vault is opened, since an answer may be wrong or short without it.
  package func warnings() throws -> [String] {
    var lines = [absence?.description, sight.fadeProblem].compactMap(\.self)
    if sight.altered > 0 {
      lines.append(
        "An item that fades or is in a locked folder has been altered, and cannot be opened. Get it from a backup."
      )
    }
    guard !sight.keysInUse.isEmpty else { return lines }
    return try lines
      + waiting().filter { waiting in
        waiting.reason == .contested
          ? waiting.records.contains { tree.entries[$0] != nil }
          : ![.unsealed, .twoPasswords].contains(waiting.reason)
      }.map(\.description)
  }
}
