import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem
import Synchronization

extension Catalog {
  /// The snapshot that was held, if nothing has been committed since, or else a new reading.
  func current(_ held: consuming Snapshot?, with keys: FolderKeyring) throws -> Snapshot {
    if var snapshot = held.take(), try snapshot.ledgers.allSatisfy({ try $0.ledger.isCurrent }) {
      let (visibility, hasNewKeys) = (snapshot.visibility, keys.count != snapshot.folderKeys.count)
      if hasNewKeys || !snapshot.isDrawn || visibility.fadeProblem != nil
        || visibility.nextFade.map({ $0 <= device.now }) == true
      {
        let known = try snapshot.warnings().filter { $0 != visibility.fadeProblem }
        snapshot.folderKeys = keys
        try snapshot.refresh()
        for warning in try snapshot.warnings() where !known.contains(warning) {
          monitor.tell(warning)
        }
      }
      return snapshot
    }
    CurrentProcess.returnFreedMemory()
    let snapshot = try snapshot(of: Ledger(reading: storage), folderKeys: keys)
    if snapshot.ledgers.contains(where: { !$0.ledger.isComplete }) {
      monitor.tell(CofferError.incompleteCatalog.message)
    } else if snapshot.ledgers.contains(where: { !$0.ledger.damage.isEmpty }) {
      monitor.tell(Message("One copy of the catalog is damaged.", remedy: .repair))
    }
    for warning in try snapshot.warnings() { monitor.tell(warning) }
    return snapshot
  }

  func snapshot(of shared: Ledger, folderKeys: FolderKeyring = [:]) throws -> Snapshot {
    try place(by: shared)
    let (local, absence) = loadLocalLedger(among: shared.devices)
    return try Snapshot(
      of: [(.shared, shared)] + (local.map { [(.local, $0)] } ?? []), absence: absence,
      folderKeys: folderKeys, on: device)
  }

  /// This device's local ledger, if the shared one says that there is one, and why it or another
  /// device's cannot be seen.
  private func loadLocalLedger(among devices: [Identifier]) -> (Ledger?, absence: CofferError?) {
    guard !devices.isEmpty else { return (nil, nil) }
    let others = CofferError(.locked, .otherDevicesItems, remedy: .forgetDevices)
    do {
      guard let local = try localStorage(), devices.contains(local.keyring.mark) else {
        return (nil, others)
      }
      do { return (try Ledger(reading: local), devices.count > 1 ? others : nil) } catch let error
        as CofferError
        where error.kind == .damaged
      {
        return (
          nil,
          CofferError(
            .damaged, "The list of device-only and fading items is damaged.", remedy: .verify)
        )
      }
    } catch {
      return (
        nil,
        CofferError(
          .locked,
          message: Message("Device-only and fading items cannot be seen now.", because: error))
      )
    }
  }
}
