import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferModel

/// Gets damaged blocks back from remotes, archives and copies of the store.
package struct Refetcher {
  private let vault: LocalVault
  private var catalog: Catalog { vault.catalog }

  package init(of vault: LocalVault) { self.vault = vault }

  /// Replaces as many damaged blocks as `sources` have. The caller holds the blocks lock exclusively.
  ///
  /// - Returns: Whether anything was got.
  package func refetch(_ damaged: [BlockKind: Set<BlockName>], from sources: [any FileSource])
    throws
    -> Bool
  {
    var segments = damaged[.segment] ?? []
    var data = damaged[.data] ?? []
    var isAnyGot = false
    for source in sources where !segments.isEmpty || !data.isEmpty {
      do {
        let replica = try vault.replica(of: source)
        replica.digests = try catalog.read { try $0.shared.digests() }
        let blocks =
          catalog.storage.blocks(segments, as: .segment) + catalog.storage.blocks(data, as: .data)
        let got = try replica.download(blocks, to: .store, catalog.heap).sound
        segments.subtract(got)
        data.subtract(got)
        if !got.isEmpty {
          isAnyGot = true
          catalog.forget()
        }
        if try !data.isEmpty && refetchMoved(from: data, replica) { isAnyGot = true }
      } catch {
        try catalog.monitor.cancellation.check()
        catalog.monitor.tell(
          Message("Nothing more could be got from \(source.name).", because: error))
      }
    }
    return isAnyGot
  }

  /// A stream that has been compacted since lies in other blocks there. Those become a second place
  /// of it here.
  private func refetchMoved(from damaged: Set<BlockName>, _ replica: Replica) throws -> Bool {
    let ledger = try catalog.wholeLedger(to: "repair")
    let broken = try ledger.streams().filter {
      !$0.stream.isCovered { !damaged.contains($0.block) }
    }
    guard !broken.isEmpty else { return false }
    var places: [Identifier: [Extent]] = [:]
    // Only an archive vouches for a root of an earlier key.
    let current = replica.roots(of: catalog.storage.keys).filter {
      replica.source.isLastResort || $0.epoch == catalog.storage.keyring.epoch
    }
    let roots = try replica.read(roots: current, of: catalog.storage.keys, catalog.heap).map(\.root)
    for other in try Pull(roots, from: replica, into: vault, ledger).ledgers {
      replica.digests.add(try other.digests())
      for (owner, stream) in broken {
        let theirs = try other.entries[owner]?.record.streams.first { $0.id == stream.id }
        places[stream.id, default: []] +=
          theirs?.extents.filter { !stream.extents.contains($0) } ?? []
      }
    }
    let wanted = catalog.storage.blocks(Set(places.values.joined().map(\.block)), as: .data)
    let got = try replica.download(wanted, to: .store, catalog.heap).sound
    guard !got.isEmpty else { return false }
    try catalog.write {
      try $0.relocate(Set(broken.map(\.owner)), on: .shared) { _, stream in
        stream.extents + (places[stream.id] ?? []).filter { got.contains($0.block) }
      }
    }
    return true
  }
}
