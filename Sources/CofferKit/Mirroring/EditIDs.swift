import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// The ids of the edits that one node's changes become. Every device comes to the same, so each change
/// is taken in once, however many copies of the file bring it.
struct EditIDs {
  let stamp: Stamp?
  let known: Set<Identifier>
  private let taken: Set<ArraySlice<UInt8>>
  private let ids: MirrorIDs
  private let node: KeePassNode

  init(of node: KeePassNode, _ ids: MirrorIDs, record: Record?) {
    (self.ids, self.node, stamp) = (
      ids, node, Stamp(text: node.customValue(ids.stampKey), of: node.uuid)
    )
    known = record?.knownEdits ?? []
    taken = Set(known.map { $0.encoded.prefix(12) })
  }

  /// Whether the stamp is from a device of this vault whose edits have not arrived here.
  var isAhead: Bool { !awaited.isEmpty }

  /// Whether the record has that edit, or has taken from a file what it did.
  private func hasArrived(_ edit: Identifier) -> Bool {
    known.contains(edit) || ids.givenUp.contains(edit)
  }

  /// The stamp of a state that was in step with edits which have all arrived.
  func arrivedStamp(of state: KeePassState) -> Stamp? {
    stamp(of: state).flatMap {
      $0.state == state.digest && $0.edits.allSatisfy(hasArrived) ? $0 : nil
    }
  }

  /// Those that a state's stamp names, and that have not arrived.
  func awaited(by state: KeePassState) -> [Identifier] {
    stamp(of: state)?.edits.filter { !hasArrived($0) } ?? []
  }

  var awaited: [Identifier] { stamp?.edits.filter { !hasArrived($0) } ?? [] }

  func hasTaken(_ state: KeePassState) -> Bool {
    taken.contains(start(node, state.digest.encoded)[...])
  }

  func hasOtherStamp(_ state: KeePassState) -> Bool {
    state.customValue(ids.stampKey).map { $0 != node.customValue(ids.stampKey) } == true
  }

  /// Devices that know different things may draw different changes from one state. Those are two edits.
  func id(of state: KeePassState, changing fields: [Name]) -> Identifier {
    Identifier(bytes: start(node, state.digest.encoded) + sha256(fields.sorted().encoded).prefix(4))
  }

  /// - Parameter moved: The node, or the group with which it went.
  func id(ofMoving moved: KeePassNode, to place: Identifier) -> Identifier {
    Identifier(bytes: start(moved, place.encoded + moved.lastMove.encoded) + [0, 0, 0, 0])
  }

  /// Nil for one from when a device took the entry for another record's.
  private func stamp(of state: KeePassState) -> Stamp? {
    let own = Stamp(text: state.customValue(ids.stampKey), of: node.uuid)
    return own?.record == stamp?.record ? own : nil
  }

  private func start(_ node: KeePassNode, _ what: [UInt8]) -> [UInt8] {
    let parts =
      ByteWriter.encode { $0.values(node.uuid, node.customValue(ids.stampKey) ?? "") } + what
    return ids.author + Identifier(derivedAs: "mirror-edit-v1", from: parts).encoded.prefix(8)
  }
}

extension Record {
  /// All that it has or has had.
  var knownEdits: Set<Identifier> { seen { _ in true }.union(allEdits + edits.map(\.id)) }
}
