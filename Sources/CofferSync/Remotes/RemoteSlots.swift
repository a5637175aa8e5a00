import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel

/// The slots that a remote should have: those of the newest password and of each recovery phrase.
/// Sync copies none; each is written for the remote's own header.
struct RemoteSlots {
  /// For the next root.
  private(set) var listed: [Slot] = []
  private(set) var retired: [BlockName] = []
  /// The blocks that have yet to be uploaded.
  private(set) var new: [BlockName: [UInt8]] = [:]
  /// Whether a slot had to be written again because it was not whole.
  private(set) var isMended = false

  private let replica: Replica
  private let storage: Storage

  /// - Parameters:
  ///   - heads: Every root of the remote that is known, whether or not it is still there.
  ///   - gone: The slots that have been retired already.
  init(
    of remote: Remote, _ replica: Replica, heads: [RemoteView.Head], gone: [BlockName],
    for ledger: Ledger
  ) throws {
    (self.replica, storage) = (replica, ledger.storage)
    let ticket = try remote.ticket(in: storage.keyring)
    let cipher = storage.keys.cipher
    let own = SlotKeys(ticket.master, purpose: .password, cipher: cipher)
    func slots(merged: Bool) -> [Slot] {
      heads.filter { $0.isMerged == merged }.flatMap(\.slots).withoutRepeats.filter {
        !$0.copies.contains(where: gone.contains)
      }
    }
    var known = slots(merged: true)
    let named = Set(gone + heads.flatMap(\.slots).flatMap(\.copies))
    known += try unlisted(for: own, stamp: ledger.passwordStamp, except: named)

    let newest = try ledger.newestPasswordStamp
    try keep(.password, newest, from: known, keys: ledger.passwordStamp == newest ? own : nil)
    // Until the newest password has a slot here, the one before it must go on working.
    if listed.isEmpty { listed = known.filter { $0.purpose == .password } }
    for recipient in try ledger.phrases.map(\.recipient) {
      try keep(
        .recovery, recipient.stamp(in: storage.keyring.epoch), from: known,
        keys: SlotKeys(recipient, at: ticket.keyed, cipher: cipher))
    }
    listed.sort { $0.copies.lexicographicallyPrecedes($1.copies) }
    let kept = listed.flatMap(\.copies)
    retired += (known + slots(merged: false)).flatMap(\.copies).filter { !kept.contains($0) }
  }

  /// Whether a password opens the remote, so that retired slots may go.
  var isOpenable: Bool {
    listed.filter { $0.purpose == .password }.flatMap(\.copies).contains(where: holds)
  }

  private func holds(_ name: BlockName) -> Bool { replica.holds(name, storage.heap.geometry) }

  /// Lists the slots that bear `stamp`, or if none of `keys` is whole, a new one.
  private mutating func keep(
    _ purpose: Slot.Purpose, _ stamp: Identifier, from known: [Slot], keys: SlotKeys?
  ) throws {
    let current = known.filter { $0.purpose == purpose && $0.stamp == stamp }
    // Another device may know the remote by another header, and this one cannot check its slot.
    let own = current.filter { $0.copies.contains { keys?.recognize($0) != nil } }
    guard let keys, !own.contains(where: { $0.copies.count(where: holds) >= 2 }) else {
      listed += current
      return
    }
    listed += current.filter { !own.contains($0) && $0.copies.contains(where: holds) }
    // Under new names, because a block's key comes from its name and seals only once.
    let copies = keys.mint()
    let message = try keys.wrap(storage.keyring)
    for copy in copies { new[copy.name] = storage.heap.geometry.seal(message: message, as: copy) }
    listed.append(Slot(purpose: purpose, copies: copies.map(\.name), stamp: stamp))
    if !own.isEmpty { isMended = true }
  }

  /// The slots of this store's password that no root names, as after a rollback. Listing them is
  /// what lets a later change of password remove them.
  private mutating func unlisted(
    for keys: SlotKeys, stamp: Identifier, except named: Set<BlockName>
  ) throws -> [Slot] {
    let folders = keys.folders
    let names = replica.files.keys.filter { folders.contains($0.folder) && !named.contains($0) }
    let found = try replica.keyrings(for: keys, among: names, storage.heap)
    guard found.values.allSatisfy({ $0.vault == storage.keyring.vault }) else {
      throw CofferError.passwordInUse(at: replica.name)
    }
    let known = found.filter { storage.keyring.includes($0.value) }
    retired += known.filter { $0.value.epoch != storage.keyring.epoch }.keys.sorted()
    let copies = known.filter { $0.value.epoch == storage.keyring.epoch }.keys.sorted()
    return copies.isEmpty ? [] : [Slot(purpose: .password, copies: copies, stamp: stamp)]
  }
}

extension CofferError {
  package static func passwordInUse(at place: String) -> CofferError {
    CofferError(
      .conflict, "The same password opens another vault at \(place).", remedy: .changeOnePassword)
  }
}
