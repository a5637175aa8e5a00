import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferLedger

/// A store whose words have been replaced. It keeps every header that it has had.
extension Store {
  func formerKeys(of keyed: KeyedHeader) -> FormerKeys {
    FormerKeys(of: keyed.header, secret: keyed.secret, in: folder, files: files)
  }

  /// The headers that the store had before this one, the latest first.
  func formerHeaders(of keyed: KeyedHeader) throws -> [KeyedHeader] {
    guard let former = try formerKeys(of: keyed).read() else {
      monitor.tell(
        "The store's former Secret Keys are damaged, in both copies. A vault that has not been opened since they were replaced needs the words that it had."
      )
      return []
    }
    return former.map {
      KeyedHeader(header: $0.header, secret: $0.secret, isRemembered: keyed.isRemembered)
    }
  }

  /// Makes a new Secret Key the store's, and has the device forget the old one.
  ///
  /// - Parameter move: Puts a vault under the new header. If it is cut short, that vault moves on as any
  ///   other does.
  func replaceSecret(
    of old: KeyedHeader, with secret: StoreSecret, move: (KeyedHeader) throws -> Void
  ) throws {
    let header = Header(geometry: old.header.geometry, cost: old.header.cost, secret: secret)
    let new = KeyedHeader(header: header, secret: secret, isRemembered: old.isRemembered)
    let (former, heap) = (try [old] + formerHeaders(of: old), heap(header.geometry))
    guard try !hasSuccessor(former) else { throw CofferError.replacedWords }
    try heap.writing(monitor) { _ in
      defer { heap.resetTimes() }
      if old.isRemembered { try remember(new, like: old) }
      try formerKeys(of: new).write(former.map { ($0.header, $0.secret) })
      try header.write(in: folder, files: files)
    }
    do { try move(new) } catch {
      var failure = CofferError(error).adding(
        "The store has the new words all the same, so keep both.")
      failure.mayBeSaved = true
      throw failure
    }
    do {
      _ = try reserve(old.header).release()
      for keyed in former where old.isRemembered { try forget(keyed) }
    } catch {
      monitor.tell(Message("This device may still have the former words.", because: error))
    }
  }

  /// Whether the store has newer words than those at hand.
  func hasSuccessor(_ known: [KeyedHeader]) throws -> Bool {
    try readHeaders().headers.contains { header in
      try !known.contains { $0.header == header }
        && FormerKeys.exist(for: header, in: folder, files: files)
    }
  }

  /// Puts the slots of a vault that a password has found under former words under the present ones. If
  /// that fails, as in a store that cannot be written to, it goes on as it was.
  func moveOn(_ old: Ticket, to new: Ticket) throws -> Ticket {
    // A move that was cut short can leave a slot under each, of which only one is in force.
    guard let vault = try open(old.keyed, with: keys(of: old)) else { return new }
    do {
      // A power cut may have left one copy of the new header.
      try vault.heap.writing(monitor) { _ in
        defer { vault.heap.resetTimes() }
        try new.keyed.header.write(in: folder, files: files)
      }
      let hasRemotes = try vault.catalog.write { transaction in
        try transaction.snapshot.requireComplete(to: "change a key")
        let recovery = try transaction.snapshot.recoveryKeys(at: new.keyed)
        try transaction.replaceSlots(with: [keys(of: new)] + recovery) {
          try $0.retireSlots(of: QuickUnlock.allCases.map(\.purpose))
        }
        return !transaction.snapshot.shared.remotes.isEmpty
      }
      if hasRemotes {
        monitor.tell(
          Message(
            "This vault opens with the store's new words now, and its remotes still with the former ones.",
            remedy: .renewRemoteWords))
      }
      return new
    } catch let error as CofferError where error.kind != .cancelled && !error.mayBeSaved {
      monitor.tell(
        Message("This vault still opens with the store's former words too.", because: error))
      return old
    }
  }
}

extension CofferError {
  static let replacedWords = CofferError(
    .wrongPassword, "The store has been given new words, and these are the former ones.",
    remedy: .restoreSecretKey)
}
