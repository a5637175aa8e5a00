import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// Adds items from elsewhere in one commit, beside any that have their paths already. The reply says
/// what became of each. One that cannot be stored does not stop the rest.
///
/// The stream has the bytes of each item's `contents`, end to end. It is read only as far as it is
/// needed, and in a dry run not at all.
package struct ImportItems: UploadRequest, WireRequest {
  package static let name = "transfer.import-items"
  package static let policy = Policy.use
  package static let isBulk = true

  private let items: [IncomingItem]
  /// Whether only to say what would happen.
  private let dryRun: Bool

  package init(_ items: [IncomingItem], dryRun: Bool) {
    (self.items, self.dryRun) = (items, dryRun)
  }

  package func run(in vault: Vault, from source: Source) throws -> [Arrival] {
    let protections = items.map { item in
      Result {
        try item.validate()
        return dryRun || item.keeping == .usual
          ? Protection() : try item.keeping.protection(in: vault)
      }
    }
    return try vault.catalog.holdingBlocks {
      let held = HeldContents(vault.catalog.reader(), vault.monitor)
      func sift(_ indices: [Int], against snapshot: Snapshot) throws -> [Arrival] {
        try Self.sift(indices.map { (items[$0], protections[$0]) }, against: snapshot, held)
      }
      if dryRun { return try sift(Array(items.indices), against: vault.catalog.read { $0 }) }

      // Files are compared and stored before the catalog is locked, so that nobody waits for them.
      var arrivals = [Arrival](repeating: .imported, count: items.count)
      let withFiles = items.indices.filter { items[$0].hasFiles }
      if !withFiles.isEmpty {
        let early = try sift(withFiles, against: vault.catalog.read { $0 })
        for (index, arrival) in zip(withFiles, early) { arrivals[index] = arrival }
      }
      let upload = try Upload(
        withFiles.map { index in
          (items[index], arrivals[index] == .imported ? try protections[index].get().side : nil)
        }, to: vault)
      let stored = Dictionary(uniqueKeysWithValues: zip(withFiles, try upload.store(from: source)))

      let undecided = items.indices.filter { arrivals[$0] == .imported }
      return try upload.contentWriter.commit { transaction in
        for (index, arrival) in zip(undecided, try sift(undecided, against: transaction.snapshot)) {
          arrivals[index] = arrival
        }
        let admissions = try undecided.filter { arrivals[$0] == .imported }.map {
          Admission(
            item: items[$0], stored: stored[$0] ?? [:], protection: try protections[$0].get())
        }
        try transaction.admit(admissions, until: vault.monitor.cancellation)
        return (arrivals, admissions.flatMap(\.stored.values))
      }
    }
  }

  private static func sift(
    _ items: [(item: IncomingItem, protection: Result<Protection, any Error>)],
    against snapshot: Snapshot, _ held: HeldContents
  ) throws -> [Arrival] {
    var duplicates = try Duplicates(
      titled: Set(items.lazy.map(\.item.current.title)), in: snapshot, held)
    return try items.map { item, protection in
      do {
        _ = try protection.get()
        try snapshot.requireOpen(ItemPath(names: item.folder))
      } catch { return .failed(CofferError(error)) }
      guard item.type == .folder else { return try duplicates.admit(item) ? .imported : .duplicate }
      let isThere =
        !snapshot.folders(at: item.path, .exact).isEmpty
        || item.isTrashed && snapshot.trashed(at: item.path).contains(where: \.isFolder)
      return isThere ? .duplicate : .imported
    }
  }
}

extension Importer {
  /// Puts all that has been read into a vault, which is opened only if there is anything.
  package func finish(dryRun: Bool = false, in vault: () throws -> any VaultAccess) throws
    -> ImportReport
  {
    guard !items.isEmpty else { return report([]) }
    return report(try vault().perform(ImportItems(items, dryRun: dryRun), from: contents().read))
  }
}
