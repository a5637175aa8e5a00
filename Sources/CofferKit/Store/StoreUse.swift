import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferLedger
import CofferSystem
import Synchronization

/// One use of a store, by a vault or by a password that opened none. Whatever was done, it ends
/// alike: the device notes the store's mark, and the room settles.
package final class StoreUse: Sendable {
  /// That of the vault's blocks. Until its ledger has been read, nothing may show outside.
  let placement = Placement(.room)
  private let store: Store
  private let room: Room
  /// Nil on a device that keeps nothing of this store.
  private let marks: StoreMarks?
  private let isOver = Mutex(false)

  init(of store: Store, at keyed: KeyedHeader) {
    var quiet = store
    quiet.monitor = Monitor(tell: store.monitor.tell)
    (self.store, room) = (quiet, store.heap(keyed.header.geometry).room)
    marks = (keyed.isRemembered ? try? store.files.resolve(store.folder) : nil).map {
      StoreMarks(of: $0, stateFolder: store.environment.stateFolder, files: store.files)
    }
  }

  deinit { end() }

  /// Whether the store is an older copy of the one that this device last left here.
  var isOlderCopy: Bool { (try? marks?.isOlder { try room.marks }) == true }

  func acceptOlderCopy() throws { try follow(hasChanged: true, acceptingOlder: true) }

  /// For a use that lasts: deals with what has been committed since the last call.
  ///
  /// - Parameter isFirst: Whether to look too for what a crash has left.
  package func catchUp(isFirst: Bool = false) {
    isOver.withLock { isOver in
      guard !isOver else { return }
      let hasChanged = placement.takeNewsOfCommit()
      guard hasChanged || isFirst, hasRoom else { return }
      let isDue = hasChanged && placement.isInRoom || isFirst && (try? room.isUnsettled) == true
      if hasChanged { try? follow(hasChanged: true) }
      if isDue { try? store.settleSoon(room, isHurried: true) }
    }
  }

  /// - Parameter isHurried: Whether this process may be ended within a second.
  package func end(isHurried: Bool = false) {
    isOver.withLock { isOver in
      if !isOver && hasRoom { conclude(isHurried: isHurried) }
      isOver = true
    }
  }

  private func conclude(isHurried: Bool) {
    let hasChanged = placement.takeNewsOfCommit()
    // Before the note, or the time from that to the room's would show it. Settling tries it again.
    if hasChanged { try? Spares(of: room).scrub(evenClaimed: false) }
    room.wakeClock()
    // A store or a device that cannot be written to can still be read.
    try? follow(hasChanged: hasChanged)
    // Settling starts sooner after work in the room, by a tenth of a millisecond.
    pause(for: .microseconds(Random.number(below: 2000)))
    do { try store.settleSoon(room, isHurried: isHurried) } catch {
      guard hasChanged && placement.isInRoom else { return }
      store.monitor.tell(
        Message(
          "The disk shows this use of the vault until the store is next used.", because: error))
    }
  }

  private var hasRoom: Bool { (try? room.plan) != nil }

  private func follow(hasChanged: Bool, acceptingOlder: Bool = false) throws {
    try marks?.follow(
      hasChanged: hasChanged, acceptingOlder: acceptingOlder, marks: { try room.marks },
      setMark: room.setMark)
  }
}

extension Vault {
  package var use: StoreUse { state.use }
}
