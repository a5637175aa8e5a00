import CofferKit
import CofferSystem

extension VaultAccess {
  /// Who and what will keep a copy of something that is erased from the vault now, and how to be rid
  /// of each. It is for a person to read before they move anything to another vault.
  package func lastingCopies() throws -> [Message] {
    let copies = try perform(GetCopies())
    let devices = try perform(ListDevices()).filter { !$0.isThis }.map {
      Message(
        "The device '\($0.name.utf8.printable)' keeps what it has synced, in its own trash for 30 days from its next sync.",
        remedy: .emptyOtherTrash)
    }
    let remotes = copies.remotes.map {
      Message(
        "\($0.target.bytes.printable) keeps what it was sent, for 30 days from the next sync.",
        remedy: .pruneRemote)
    }
    let places = [copies.schedule?.path, copies.lastBackupPath, copies.lastBackupElsewhere]
      .compactMap { $0.map { "\($0)" } }.withoutRepeats
    let such = places.isEmpty ? "" : ": look in \(places.joined(separator: " and "))"
    let backups: [Message] =
      copies.lastBackup == nil
      ? [] : ["The backups made so far keep it\(such). Make a new one, then delete the older ones."]
    return devices + remotes + backups
      + ["Earlier exports, and snapshots or copies of the store, keep it until you delete them."]
  }
}
