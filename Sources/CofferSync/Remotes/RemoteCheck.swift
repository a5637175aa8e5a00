import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferModel

/// Finds out whether a remote still holds what was sent to it.
struct RemoteCheck {
  /// How many blocks an ordinary sync reads back, once a day.
  private static let spotChecks = 4

  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  init(of vault: LocalVault) { self.vault = vault }

  /// Whether the daily listing is due.
  func isDue(_ remote: Remote) -> Bool {
    let last = remote.view.checked
    return !(last..<last.adding(seconds: 86_400)).contains(catalog.now)
  }

  /// The few blocks, chosen at random, that the daily check reads back. The first sync has just
  /// moved every block, and takes none.
  func sample(of replica: Replica, _ remote: Remote) throws -> Set<BlockName> {
    guard replica.isListed, isDue(remote), remote.view.checked.seconds > 0 else { return [] }
    let held = try catalog.wholeLedger(to: "sync").blocksInUse().filter {
      replica.holds($0, catalog.heap.geometry)
    }
    return Set(held.shuffled().prefix(Self.spotChecks))
  }

  /// Reads blocks back, so that the altered ones are known: every one that the keys at hand can
  /// check, or else the sample.
  func readBack(
    _ sample: Set<BlockName>, orAll isWhole: Bool, _ replica: Replica, _ remote: inout Remote,
    _ ledger: Ledger
  ) throws {
    guard replica.isListed, isWhole || isDue(remote) else { return }
    remote.view.checked = catalog.now
    replica.digests = try isWhole ? ledger.digests() : ledger.digests(of: sample)
    guard isWhole else {
      let chosen = try sample.intersection(ledger.blocksInUse()).compactMap {
        catalog.storage.keys.recognize($0, as: [.data, .segment])
      }
      let received = replica.received
      try replica.download(chosen, to: .nowhere, catalog.heap)
      replica.received = received
      return
    }
    let ticket = try remote.ticket(in: catalog.storage.keyring)
    let recovery = try ledger.phrases.map {
      SlotKeys($0.recipient, at: ticket.keyed, cipher: catalog.storage.keys.cipher)
    }
    let (password, inUse) = (
      SlotKeys(ticket, cipher: catalog.storage.keys.cipher),
      try ledger.blocksInUse()
    )
    let blocks = replica.files.keys.compactMap { name in
      catalog.storage.keys.recognize(name, as: inUse.contains(name) ? [.data, .segment] : [.root])
        ?? ([password] + recovery).lazy.compactMap { $0.recognize(name) }.first
    }
    .filter { $0.kind != .root || $0.epoch == catalog.storage.keyring.epoch }
    try replica.download(blocks, to: .nowhere, catalog.heap)
  }

  /// Tells a remote that is not there from one that has been tampered with, and mends the latter.
  /// Its header is never read again for a cost or a salt.
  func mendHeader(of remote: Remote, _ replica: Replica, _ files: (any RemoteFiles)?) throws {
    guard replica.isListed || replica.listsHeaders(besides: remote.header) else { return }
    let found = try replica.headers()
    let due = remote.header.copies.filter { found[$0.name] != $0.bytes }
    // The copies of format 1 stay, so that an earlier release reads on to the root, and refuses that.
    let isOld = remote.header.copies(inFormat: 1).allSatisfy { found[$0.name] == $0.bytes }
    let lost = (isOld || !remote.formerHeaders.isEmpty) && due.count == 2 ? [] : due
    let hasHeader = ([remote.header] + remote.formerHeaders).contains { header in
      (header.copies + header.copies(inFormat: 1)).contains { found[$0.name] == $0.bytes }
    }
    guard
      hasHeader || !replica.roots(of: catalog.storage.keys).isEmpty
        || catalog.storage.signs.own.contains(where: { replica.files[$0] != nil })
    else {
      throw CofferError(
        .failed, "There is no remote at \(replica.name): it is not mounted, or has been emptied.",
        remedy: .refillRemote)
    }
    let faults = HeaderFiles(found, isCostlyEnough: vault.isCostlyEnough).faults
    for name in faults.filter({ $0.value == .costTooLow }).keys.sorted() {
      catalog.monitor.tell(
        "\(replica.name) has a header that asks for a weaker key derivation than Coffer ever uses. It is ignored; delete \(name) there."
      )
    }
    if !lost.isEmpty {
      catalog.monitor.tell(
        "The header at \(replica.name) is missing or altered. It is written again.")
    }
    if !due.isEmpty { try files?.put(remote.header) }
  }
}
