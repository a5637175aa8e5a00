import CofferBlocks
import CofferDevice
import CofferSync
import CofferSystem

/// Where the vault has copies and how fresh they are, as it knows without reaching a remote.
package struct GetCopies: VaultRequest, WireRequest {
  package static let name = "copies"
  package static let policy = Policy.passive

  private static let day: Int64 = 86_400

  package init() {}

  package func run(in vault: Vault) throws -> Copies {
    let remotes = try RemoteList(of: vault.local).statuses()
    let plan = try BackupPlan.of(vault).flatMap { $0.isOn ? $0 : nil }
    let (log, keys, failures) = try vault.catalog.read {
      (
        try BackupLog(in: $0), try ArchiveKeys(of: vault, $0),
        try $0.shared.state(SyncFailures.self)
      )
    }
    var copies = Copies(remotes: remotes)
    (copies.lastBackup, copies.lastBackupPath) = (log.last?.time, log.last?.file)
    copies.lastBackupElsewhere = log.lastElsewhere?.file

    let synced = remotes.filter { isElsewhere($0, from: vault.store) }.compactMap(\.lastSynced)
    let newest = (synced + [log.lastElsewhere?.time].compactMap(\.self)).max()
    if newest == nil {
      copies.concerns.append(onlyCopy(hasLocalOnes: copies.lastSync != nil || log.last != nil))
    }
    copies.concerns += remotes.compactMap {
      concern(about: $0, failure: failures?.of($0.target), at: vault.now)
    }
    copies.concerns += try concernsOfKeys(at: remotes, of: vault)
    if let plan {
      let isDue = plan.isDue(at: vault.now, under: keys)
      let isWaiting = isDue && (try? plan.folder.found(with: plan.archives, by: vault.store)) == nil
      copies.schedule = Copies.Schedule(
        path: plan.folder.path, seconds: plan.seconds, keep: plan.keep,
        archives: plan.archives.count(where: \.isPresent),
        next: isDue
          ? nil
          : plan.newest.map { Timestamp($0.time.instant.adding(seconds: Int64(plan.seconds))) })
      copies.concerns += [concern(about: plan, isWaiting: isWaiting, at: vault.now)].compactMap(
        \.self)
      copies.remarks = plan.notes(under: keys) + [plan.spared].compactMap(\.self).map(remark)
    } else if let difference = log.last?.keys.difference(from: keys) {
      copies.concerns.append(
        .init(.earlierKeys, Message("The last backup \(difference).", remedy: .backUpAgain)))
    }
    if let newest, copies.concerns.isEmpty,
      vault.now > newest.instant.adding(seconds: 30 * Self.day),
      plan.map({ $0.seconds <= 30 * Self.day }) ?? true
    {
      copies.concerns.append(
        .init(
          .backupOverdue,
          Message("The newest copy away from this disk is of \(newest.day).", remedy: .makeCopy)))
    }
    return copies
  }

  /// A folder that has been synced with and is not there now is on a disk that is unplugged.
  private func isElsewhere(_ remote: RemoteStatus, from store: Store) -> Bool {
    guard case .folder(let path)? = try? Target(remote.target.bytes) else { return true }
    let disks = Disks(files: store.files)
    if (try? disks.isMounted(path, apartFrom: store.folder)) == true { return true }
    return (try? disks.areOne(path.appending(Heap.folderName), store.folder)) != true
  }

  private func onlyCopy(hasLocalOnes: Bool) -> Copies.Concern {
    let text = "This disk has the only copy of the vault"
    let why =
      ", as far as can be seen: whatever it syncs with is on this disk too, and any backup is here or opens only on this device."
    return .init(.onlyCopy, Message(text + (hasLocalOnes ? why : "."), remedy: .makeCopy))
  }

  private func concern(about remote: RemoteStatus, failure: SyncFailures.Failure?, at now: Instant)
    -> Copies.Concern?
  {
    let name = remote.target.bytes.printable
    if let failure, remote.isAutomatic, remote.lastSynced.map({ $0 <= failure.time }) ?? true {
      return .init(.syncFailing, "Syncing with \(name) fails. \(failure.cause)")
    }
    guard let last = remote.lastSynced else {
      return .init(.syncOverdue, Message("No sync with \(name) has succeeded yet.", remedy: .sync))
    }
    guard now > last.instant.adding(seconds: remote.isBehind ? Self.day : 7 * Self.day) else {
      return nil
    }
    return .init(
      .syncOverdue,
      Message(
        "The last sync with \(name) was on \(last.day)\(remote.isBehind ? ", and changes are waiting" : "").",
        remedy: .sync))
  }

  private func concernsOfKeys(at remotes: [RemoteStatus], of vault: Vault) throws -> [Copies
    .Concern]
  {
    let offers = remotes.filter(\.hasOffer).map {
      Copies.Concern(
        .changesOffered,
        Message(
          "\($0.name) holds changes that were made under an earlier password.",
          remedy: .reviewOffered))
    }
    guard remotes.contains(where: \.hasOtherWords) else { return offers }
    let former = try vault.store.formerHeaders(of: vault.keyed).map(\.secret)
    let behind = try vault.catalog.read(\.shared.remotes).filter {
      former.contains(try $0.ticket(in: vault.storage.keyring).keyed.secret)
    }
    return offers
      + behind.map {
        Copies.Concern(
          .formerWords,
          Message(
            "\($0.target.bytes.printable) still opens with the store's former words.",
            remedy: .renewRemoteWords))
      }
  }

  private func concern(about plan: BackupPlan, isWaiting: Bool, at now: Instant) -> Copies.Concern?
  {
    if isWaiting {
      return .init(
        .backupWaiting,
        Message(
          "A backup is due, and waits for the disk with \(plan.folder.path).",
          remedy: .plugInBackupDisk))
    }
    if let failure = plan.failure {
      return .init(.backupFailing, "Automatic backups fail. \(failure)")
    }
    guard let last = plan.newest?.time,
      now > last.instant.adding(seconds: Int64(plan.seconds + max(plan.seconds, 3600)))
    else { return nil }
    return .init(
      .backupOverdue,
      "The automatic backup is overdue: the last was on \(last.day). Leave the vault unlocked until it is made."
    )
  }

  private func remark(on spared: BackupPlan.Archive) -> Message {
    "\(spared.name) is kept beyond its turn, because the vault has lost more than half its items since. Delete it if that was meant."
  }
}

extension Timestamp {
  fileprivate var day: Substring { instant.local.prefix(10) }
}
