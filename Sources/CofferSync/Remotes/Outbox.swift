import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferModel
import CofferSystem

/// What a vault has yet to send to its automatic remotes. It is packed with the vault's keys, and
/// sent without them.
///
/// Sending only ever adds files: data and segments, and then a root and its marker. The next sync
/// of any device merges that root like another's, and removes what it has replaced.
package struct Outbox: Sendable {
  package let store: FilePath
  private let geometry: Geometry
  /// A remote that has this has a newer key, and then no remote is written to.
  private let stop: BlockName
  /// All that the roots refer to. A remote that has to be listed gets those that it lacks.
  private let blocks: [BlockName]
  /// One for each remote, since all are looked at before any is written to.
  private let parcels: [Parcel]
  /// The targets that are still to be tried.
  private var due: Set<Name>

  /// Nil if there is nothing to send. It reaches no remote, and changes nothing.
  package init?(of vault: LocalVault) throws {
    let ledger = try vault.catalog.holding(exclusively: false) { $0.shared }
    guard ledger.remotes.contains(where: \.isAutomatic), ledger.isComplete, try !ledger.isOutdated,
      !ledger.hasSegmentsOfEarlierKey
    else { return nil }
    let digest = ledger.digest
    parcels = try ledger.remotes.map { try Parcel(for: $0, ledger, digest: digest) }
    due = Set(parcels.filter { !$0.root.isEmpty }.map(\.target))
    guard !due.isEmpty else { return nil }
    (store, geometry) = (vault.catalog.heap.store, vault.catalog.heap.geometry)
    stop = ledger.storage.signs.stop
    // Segments go first, since the next commit here may remove them.
    blocks = Array(ledger.segmentBlocks) + (try ledger.dataBlocks())
  }

  package var isEmpty: Bool { due.isEmpty }

  /// Tries each remote that is due. Those that could not be reached stay due.
  ///
  /// - Parameter files: Where the store is.
  package mutating func send(
    from files: any FileLayer, through connect: Connector,
    until isCancelled: @escaping @Sendable () -> Bool = { false }
  ) {
    let monitor = Monitor(isCancelled: isCancelled)
    let reached = parcels.compactMap { parcel in
      try? Destination(parcel, connect(parcel.target), stop: stop, monitor)
    }
    guard !reached.contains(where: hasNewerKey) else {
      due = []
      return
    }
    let heap = Heap(in: store, geometry: geometry, files: files)
    for var destination in reached where due.contains(destination.parcel.target) {
      do {
        if try sendBlocks(to: &destination, from: heap) {
          guard !hasNewerKey(destination) else {
            due = []
            return
          }
          try sendRoot(to: destination)
        }
        due.remove(destination.parcel.target)
      } catch {
        continue
      }
    }
  }

  /// Format 1 leaves no such sign, but its change of key removes the slots that the remote had.
  private func hasNewerKey(_ destination: Destination) -> Bool {
    let (listed, slots) = (destination.replica.files, destination.parcel.slots)
    return listed[stop] != nil
      || !listed.isEmpty && !slots.isEmpty && !destination.hasSlot
  }

  /// Returns whether the remote has all that the root refers to.
  private func sendBlocks(to destination: inout Destination, from heap: Heap) throws -> Bool {
    // The place has been emptied, or its disk is not mounted.
    guard destination.hasSlot else { return false }
    let (replica, files) = (destination.replica, destination.files)
    try replica.lookForLeftovers(among: destination.parcel.unsent, at: files)
    let lacking = lacking(at: destination)
    guard !lacking.isEmpty else { return true }
    let unsent = try replica.upload(lacking, to: files, geometry) { try heap.bytes(of: $0) }
    // That may have taken long, so the remote is looked at again.
    destination = try Destination(destination.parcel, files, stop: stop, replica.monitor)
    guard unsent.isEmpty else { return false }
    // Another device has synced meanwhile, and has removed some. The next try sends them.
    if destination.replica.isListed, !hasNewerKey(destination),
      !self.lacking(at: destination).isEmpty
    {
      throw CofferError.changedMeanwhile
    }
    return true
  }

  private func lacking(at destination: Destination) -> [BlockName] {
    (destination.replica.isListed ? blocks : destination.parcel.unsent).filter {
      !destination.replica.holds($0, geometry)
    }
  }

  private func sendRoot(to destination: Destination) throws {
    let root = Dictionary(destination.parcel.root) { first, _ in first }
    try destination.replica.upload(root.keys.sorted(), to: destination.files, geometry) {
      root[$0] ?? []
    }
    try destination.replica.mark(destination.parcel.root.map(\.name), at: destination.files)
  }
}

/// A parcel's remote, as one look showed it.
private struct Destination {
  let parcel: Parcel
  let files: any RemoteFiles
  let replica: Replica

  /// A glance will do if it finds a slot, and either nothing is to be sent or the remote has just the
  /// root that the parcel knows.
  init(_ parcel: Parcel, _ files: any RemoteFiles, stop: BlockName, _ monitor: Monitor) throws {
    (self.parcel, self.files) = (parcel, files)
    let (slot, head) = (Array(parcel.slots.prefix(1)), Array(parcel.head.prefix(1)))
    let glance = try Replica(atTopOf: files, clock: SystemClock(), monitor)
    let hasAnswered = try glance.look(for: [stop] + slot + head, at: files)
    let isAsKnown = !head.isEmpty && Array(glance.markers.keys) == head
    let isCalm =
      hasAnswered && !slot.isEmpty && (slot + head).allSatisfy { glance.files[$0] != nil }
      && (parcel.root.isEmpty || isAsKnown)
    let isEnough = isCalm || glance.files[stop] != nil
    replica = isEnough ? glance : try Replica(files, clock: SystemClock(), monitor)
  }

  var hasSlot: Bool { parcel.slots.contains { replica.files[$0] != nil } }
}

extension Outbox: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    store = try reader.value()
    guard let geometry = Geometry(blockSize: try reader.number()) else { throw Malformed() }
    self.geometry = geometry
    (stop, blocks, parcels) = (try reader.value(), try reader.list(), try reader.list())
    due = Set(try reader.list() as [Name])
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(store)
    writer.number(geometry.blockSize)
    writer.values(stop, blocks, parcels, Array(due))
  }
}
