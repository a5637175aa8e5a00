import CofferBlocks
import CofferLedger
import CofferModel

/// The vault's part in its store's room.
extension Catalog {
  package var occupancy: Occupancy {
    get throws {
      let (standing, own) = try read { snapshot in
        var own = Set(snapshot.shared.slots.flatMap(\.copies) + storage.signs.own)
        for (_, ledger) in snapshot.ledgers {
          own.formUnion(try ledger.dataBlocks().union(ledger.keptBlocks()))
          own.formUnion(ledger.segmentBlocks.union(ledger.roots))
        }
        return (try Self.standing(of: snapshot.shared), own)
      }
      return try translatingErrors { try Occupancy(of: own, standing, in: heap) }
    }
  }

  package var standing: RoomReport.Standing {
    get throws { try read { try Self.standing(of: $0.shared) } }
  }

  /// The occupancy that further blocks must be weighed against. Nil if they need not be.
  var guardedOccupancy: Occupancy? {
    get throws {
      try heap.placement.isInRoom && standing == .discreet ? occupancy : nil
    }
  }

  /// Runs one of ``Occupancy``'s checks. With consent, what it would refuse is only said.
  ///
  /// - Returns: Whether it was passed.
  @discardableResult
  func weigh(_ check: () throws -> Void) throws -> Bool {
    do { try check() } catch let error as CofferError where acceptsPoorHiding {
      monitor.tell(Message(error.reason))
      return false
    }
    return true
  }

  /// Weighs whole blocks that are about to come from a remote or an archive.
  package func admit(blocks: Int) throws {
    if blocks > 0 { try weigh { try guardedOccupancy?.admit(blocks: blocks) } }
  }

  /// Has new blocks go where the ledger says.
  func place(by shared: Ledger) throws {
    let (heap, keys) = (heap.placed(.outside), storage.keys)
    switch try Self.standing(of: shared) {
    case .ordinary: self.heap.placement.rule = .outside
    case .discreet: self.heap.placement.rule = .room
    case .undecided:
      // A vault that is most of the room cannot pass for filler, and mixing it would take long.
      self.heap.placement.rule = .roomWhileSmall {
        let names = try heap.room.blockNames().compactMap(BlockName.init(fileName:))
        return names.count - 2 * names.count { keys.recognize($0, as: [.segment, .data]) != nil }
      }
    }
  }

  private static func standing(of shared: Ledger) throws -> RoomReport.Standing {
    if let said = try shared.state(Discretion.self) { return said.isOn ? .discreet : .ordinary }
    return try shared.roots.contains(where: shared.storage.heap.isInRoom) ? .undecided : .ordinary
  }
}
