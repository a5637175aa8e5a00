import CofferBlocks

/// Settling takes from the room what the file system has noted of its use.
extension Store {
  /// Settles the room, and returns once nothing is moving in it. Every use of the store ends so by
  /// itself: when the last copy of a ``Vault`` goes, or a password is refused.
  public func settle() throws {
    try translatingErrors {
      let room = try keylessHeap().room
      guard try room.plan != nil else { return }
      try settling(room).after {}
    }
  }

  /// The same without waiting for another process, which then does it once more.
  package func settleOrPassOn(heldUp: @escaping () -> Void) throws {
    let room = heap(try soundHeaders().headers[0].geometry).room
    guard try room.plan != nil else { return }
    try Settling(room, until: monitor.cancellation, heldUp: heldUp).run()
  }

  /// For work that a person waits for.
  func settling(_ room: Room) -> Settling {
    Settling(room, until: monitor.cancellation) {
      monitor.tell("Waiting for another program that is using the store.")
    }
  }

  /// Settles after a crash, for a run that does not use the store otherwise.
  package func mendTraces() {
    guard let geometry = try? soundHeaders().headers[0].geometry else { return }
    let room = heap(geometry).room
    if (try? room.plan != nil && room.isUnsettled) == true { try? settleSoon(room) }
  }

  /// A small room is waited for, so that the store is at rest when a command ends.
  func settleSoon(_ room: Room, isHurried: Bool = false) throws {
    let settling = Settling(room)
    guard let elsewhere = environment.settleElsewhere else { return try settling.run() }
    switch try settling.effort {
    case .slight: try settling.run()
    case .brief: try elsewhere(folder, !(isHurried && room.isUnmixed))
    case .long: try elsewhere(folder, false)
    }
  }
}
