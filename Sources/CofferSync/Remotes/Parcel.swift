import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// What brings one remote up to a ledger, as far as the last view of the remote shows. It has
/// names and sealed blocks, and no key.
///
/// Its root replaces the roots in that view. If the remote has others by now, it stands beside
/// them, as when two devices sync at once.
struct Parcel: Sendable {
  let target: Name
  /// The slots through which the password opened the remote.
  let slots: [BlockName]
  /// The remote's one root, and the blocks in use that it does not name. None unless both are known.
  private(set) var head: [BlockName] = []
  private(set) var unsent: [BlockName] = []
  /// Both copies of the root. None if the remote is up to date, is not automatic, or needs an ordinary sync.
  private(set) var root: [(name: BlockName, bytes: [UInt8])] = []

  init(for remote: Remote, _ ledger: Ledger, digest: Identifier) throws {
    let (storage, heads) = (ledger.storage, remote.view.heads.filter(\.isMerged))
    let listed = heads.flatMap(\.slots).withoutRepeats.sorted {
      $0.copies.lexicographicallyPrecedes($1.copies)
    }
    target = remote.target
    slots = listed.filter { $0.purpose == .password }.flatMap(\.copies)
    // A remote that has not heard of this key needs slots first, and those are for a sync to write.
    let hasKey = heads.flatMap(\.copies).allSatisfy(storage.isOfPresentKey)
    guard remote.isAutomatic, hasKey, !slots.isEmpty, heads.map(\.digest) != [digest] else {
      return
    }

    if let known = remote.soundState(in: storage) {
      let inUse = try ledger.blocksInUse()
      if let added = known.sketch.difference(to: inUse)?.added {
        (head, unsent) = (known.head.copies, inUse.filter { added.contains($0.prefix) }.sorted())
      }
    }

    let (copies, geometry) = (storage.keys.mintPair(.root), storage.heap.geometry)
    let limit = Push.listLimit(geometry)
    var next = ledger.exportedRoot(as: copies, slots: listed)
    next.generation = (heads.map(\.generation).max() ?? 0) + 1
    next.retired = Array(
      (heads.flatMap(\.copies) + remote.view.retired).withoutRepeats.prefix(limit))
    next.wanted = Array(Set(heads.flatMap(\.wanted)).sorted().prefix(limit))
    let message = try next.message(for: storage.heap)
    root = copies.map { ($0.name, geometry.seal(message: message, as: $0)) }
  }
}

extension Parcel: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    (target, slots) = (try reader.value(), try reader.list())
    (head, unsent) = (try reader.list(), try reader.list())
    root = try reader.list { (try $0.value(), Array(try $0.blob())) }
  }

  func write(to writer: inout ByteWriter) {
    writer.values(target, slots, head, unsent)
    writer.list(root) {
      $0.value($1.name)
      $0.blob($1.bytes)
    }
  }
}
