import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Looking up one path without the cost of reading every item.
extension Catalog {
  /// Like ``read(_:)``, but if the catalog has a ``focus`` and has not been read yet, the snapshot lacks the
  /// items that have no bearing on that path. If `body` throws there, it runs again on the whole, from which
  /// an error takes its advice.
  ///
  /// - Parameter path: All that `body` looks up; nil if it looks at no item.
  package func readLeast<Result: Sendable>(for path: ItemPath?, _ body: (Snapshot) throws -> Result)
    throws -> Result
  {
    guard path == nil || path == focus, let outline = try outline(),
      // An outline lacks the items that a qualifier would have to tell apart.
      path.map({ $0.readings.isEmpty || $0.qualifier == nil && !outline.entries(at: $0).isEmpty })
        != false,
      let result = try? body(outline)
    else { return try read(body) }
    return result
  }

  /// Nil unless the whole would have nothing more to say or to do.
  package func outline() throws -> Snapshot? {
    guard let focus, focus.id == nil, openKeys.isEmpty, !hasBeenRead else { return nil }
    return try translatingErrors {
      try storage.heap.holding(.catalog, exclusively: false, monitor) {
        try keepingOutline { held in
          let hasFaded = held?.visibility.nextFade.map { $0 <= device.now } == true
          if try hasFaded || held?.ledgers.allSatisfy({ try $0.ledger.isCurrent }) != true {
            held = try readOutline(for: focus)
          }
          return held
        }
      }
    }
  }

  private func readOutline(for path: ItemPath) throws -> Snapshot? {
    guard let shared = try Ledger.outline(in: storage, for: path) else { return nil }
    let snapshot = try snapshot(of: shared)
    let local = snapshot.ledger(.local)
    // A device-only item takes in what the shared ledger has of it.
    let own = local?.entries.values.filter { $0.presence != .purged } ?? []
    let isOrdinary =
      try snapshot.isComplete && !snapshot.isUnsettled && local?.damage.isEmpty != false
      && !shared.hasPassedOver(anyOf: Set(own.map(\.id)))
      && !snapshot.visibility.hasChores && snapshot.visibility.untidy.isEmpty
      && snapshot.warnings().isEmpty
    return isOrdinary ? snapshot : nil
  }
}
