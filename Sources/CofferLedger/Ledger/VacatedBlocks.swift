import CofferBlocks
import CofferSystem

/// The last data blocks that this store has emptied by moving all that they ever held. Nothing was
/// purged from them, so a remote need not keep them once it has the new ones.
struct VacatedBlocks: StoreState {
  static let label = "vacated-blocks"

  var names: [BlockName] = []

  init() {}
  init(from reader: inout ByteReader) throws { names = try reader.list() }
  func write(to writer: inout ByteWriter) { writer.list(names) }
}

extension Ledger {
  package var vacatedBlocks: Set<BlockName> { Set((try? state(VacatedBlocks.self))?.names ?? []) }

  package mutating func noteVacated(_ names: [BlockName]) throws {
    guard !remotes.isEmpty, !names.isEmpty else { return }
    var all = try state(VacatedBlocks.self) ?? VacatedBlocks()
    // They take at most a sixty-fourth of a root.
    all.names = (all.names + names).suffix(max(8, storage.heap.geometry.blockSize >> 11))
    try setState(all)
  }
}
