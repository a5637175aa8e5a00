import CofferBlocks
import CofferCrypto
import CofferSystem

/// Getting damaged blocks back from remotes, archives and copies of the store.
extension Vault {
  /// The vault's remotes, as places to get blocks from. One that cannot be named is passed over.
  package func remoteSources(through connect: Connector) throws -> [any FileSource] {
    try read { $0.shared.remotes }.compactMap { try? connect($0.target) }
  }

  /// Replaces as many damaged blocks as `sources` have. The caller holds the blocks lock exclusively.
  ///
  /// - Returns: Whether anything was got.
  func refetch(_ damaged: [BlockKind: Set<BlockName>], from sources: [any FileSource]) throws
    -> Bool
  {
    var segments = damaged[.segment] ?? []
    var data = damaged[.data] ?? []
    var isAnyGot = false
    for source in sources where !segments.isEmpty || !data.isEmpty {
      do {
        let replica = try Replica(source, for: store, monitor)
        let blocks = storage.blocks(segments, as: .segment) + storage.blocks(data, as: .data)
        let got = try replica.download(blocks, to: .store, heap).sound
        segments.subtract(got)
        data.subtract(got)
        if !got.isEmpty {
          isAnyGot = true
          catalog.forget()
        }
        if try !data.isEmpty && refetchMoved(from: data, replica) { isAnyGot = true }
      } catch {
        try monitor.cancellation.check()
        monitor.notice("Nothing more could be got from \(source.name). \(CofferError(error))")
      }
    }
    return isAnyGot
  }

  /// A stream that has been compacted since lies in other blocks there. Those become a second place
  /// of it here.
  private func refetchMoved(from damaged: Set<BlockName>, _ replica: Replica) throws -> Bool {
    let ledger = try pinnedLedger(to: "repair")
    let broken = try ledger.streams().filter {
      !$0.stream.isCovered { !damaged.contains($0.block) }
    }
    guard !broken.isEmpty else { return false }
    var places: [Identifier: [Extent]] = [:]
    for other in try Pull(roots(of: replica), from: replica, into: self, ledger).ledgers {
      for (owner, stream) in broken {
        let theirs = try other.entries[owner]?.record.streams.first { $0.id == stream.id }
        places[stream.id, default: []] +=
          theirs?.extents.filter { !stream.extents.contains($0) } ?? []
      }
    }
    let wanted = storage.blocks(Set(places.values.joined().map(\.block)), as: .data)
    let got = try replica.download(wanted, to: .store, heap).sound
    guard !got.isEmpty else { return false }
    try write {
      try $0.relocate(Set(broken.map(\.owner)), on: .shared) { _, stream in
        stream.extents + (places[stream.id] ?? []).filter { got.contains($0.block) }
      }
    }
    return true
  }
}
