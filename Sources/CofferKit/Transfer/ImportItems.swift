import CofferCatalog
import CofferExchange
import CofferLedger

/// Adds items from elsewhere in one commit, beside any that have their paths already. The reply says
/// what became of each. One that cannot be stored does not stop the rest.
package struct ImportItems: VaultRequest, WireRequest {
  package static let name = "transfer.import"
  package static let policy = Policy.use

  private let items: [IncomingItem]
  /// Whether only to say what would happen.
  private let dryRun: Bool

  package init(_ items: [IncomingItem], dryRun: Bool) {
    (self.items, self.dryRun) = (items, dryRun)
  }

  package func run(in vault: Vault) throws -> [Arrival] {
    let protections = items.map { item in
      Result {
        try item.validate()
        return dryRun || item.keeping == .usual
          ? Protection() : try item.keeping.protection(in: vault)
      }
    }
    return try vault.catalog.holdingBlocks {
      if dryRun {
        return try vault.catalog.read { try sift(items, protections, against: $0, vault.catalog) }
      }
      let contentWriter = ContentWriter(vault.catalog, total: nil)
      return try contentWriter.commit { transaction in
        let arrivals = try sift(items, protections, against: transaction.snapshot, vault.catalog)
        var admission = Admission(contentWriter: contentWriter, now: vault.now)
        for index in items.indices where arrivals[index] == .imported {
          if index.isMultiple(of: 256) { try vault.monitor.cancellation.check() }
          try admission.add(items[index], keeping: protections[index].get(), to: &transaction)
        }
        return (arrivals, admission.files)
      }
    }
  }

  package static let isBulk = true

  private func sift(
    _ items: [IncomingItem], _ protections: [Result<Protection, any Error>],
    against snapshot: Snapshot, _ catalog: Catalog
  ) throws -> [Arrival] {
    var duplicates = try Duplicates(among: items, in: snapshot, reader: catalog.reader())
    return try zip(items, protections).map { item, protection in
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
    report(items.isEmpty ? [] : try vault().perform(ImportItems(items, dryRun: dryRun)))
  }
}
