import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// What has happened to a node in the file since the vault last knew it. No clock decides that: it
/// follows from the node's stamp and its history, and failing those, from this device's base.
struct Lineage {
  /// What the first of the new states was made from.
  enum Start {
    case nothing
    case values(Digests)
    case state(KeePassState)
  }

  private(set) var start = Start.nothing
  /// The time that the node had then, if that is known from a stamp.
  private(set) var startTime: Instant?
  /// Those that the record has not taken in, oldest first.
  private(set) var states: [KeePassState] = []
  /// False if the node may be an old one come back, so that only a value which is news counts.
  private(set) var isProven = true
  /// Whether the history tells how the node came to be as it is, and so will tell of its next change.
  private(set) var hasTrail = true
  /// Where it was before. Nil if that is not known.
  private(set) var place: Identifier?

  /// - Parameters:
  ///   - record: As it is stored, if there is one.
  ///   - base: This device's, unless the node is in a copy of the file.
  ///   - isOutOfReach: Whether the record has left the mirror, so that only what others have changed counts.
  init(
    of node: KeePassNode, in document: KeePassDocument, _ edits: EditIDs, record: Record?,
    base: Base?, isOutOfReach: Bool
  ) {
    let all = document.history(of: node) + [document.state(of: node)]
    guard record != nil else {
      states = all
      return
    }
    // What another device has written may be nowhere else, so it is a change, if anything tells from what.
    let arrived = edits.isAhead ? all.lastIndex { edits.arrivedStamp(of: $0) != nil } : nil
    if let stamp = edits.stamp,
      !edits.isAhead || isOutOfReach && base?.stamp == nil && arrived == nil
    {
      follow(stamp, through: all, edits, base: base)
      return
    }
    follow(base, through: all, edits)
    guard let arrived, let stamp = edits.arrivedStamp(of: all[arrived]),
      case let later = all[(arrived + 1)...], !hasTrail || later.count < states.count
    else { return }
    // The record may know some of these too, so that proves no more than the base has.
    (start, startTime, states, hasTrail) = (.values(stamp.values), stamp.time, Array(later), true)
    place = stamp.place
  }

  private mutating func follow(
    _ stamp: Stamp, through all: [KeePassState], _ edits: EditIDs, base: Base?
  ) {
    (place, startTime) = (stamp.place, stamp.time)
    let stamped = all.lastIndex { $0.digest == stamp.state }
    let taken = all.indices.last { index in
      let isAfterStamp =
        stamped.map { index > $0 }
        ?? (all[index].time.isAfter(stamp.time) || index == all.count - 1)
      return isAfterStamp && edits.hasTaken(all[index])
    }
    start = taken.map { .state(all[$0]) } ?? .values(stamp.values)
    guard let known = taken ?? stamped else {
      (states, hasTrail) = (all.suffix(1), false)
      return
    }
    // A program that merges two copies puts what Coffer wrote meanwhile into the history. The present
    // state was not made from that.
    let later = all[(known + 1)...]
    states =
      later.dropLast().filter { !edits.hasOtherStamp($0) && $0.digest != base?.stamp?.state }
      + later.suffix(1)
  }

  private mutating func follow(_ base: Base?, through all: [KeePassState], _ edits: EditIDs) {
    place = base?.stamp?.place
    if let known = all.lastIndex(where: { $0.digest == base?.stamp?.state || edits.hasTaken($0) }) {
      let values = all[known].digest == base?.stamp?.state ? base?.stamp?.values : nil
      (start, states) = (values.map(Start.values) ?? .state(all[known]), Array(all[(known + 1)...]))
      return
    }
    (states, hasTrail, isProven) = (all.suffix(1), false, false)
    guard let base, let stamp = base.stamp, !base.time.isAfter(states[0].time) else { return }
    startTime = stamp.time
    (start, isProven) = (
      .values(stamp.values),
      !base.hasPast || edits.stamp != nil && states[0].time.isAfter(base.time)
    )
  }
}

extension Instant? {
  func isAfter(_ other: Instant?) -> Bool { self?.seconds ?? .min > other?.seconds ?? .min }
}
