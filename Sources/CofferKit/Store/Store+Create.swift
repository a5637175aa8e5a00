import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferSystem

extension Store {
  /// Makes the store and its first vault, and has this device remember the new Secret Key.
  ///
  /// Have the person write down ``Vault/secretKey``. Without it the store opens on no other device.
  ///
  /// - Parameters:
  ///   - cover: How many bytes to add to the room.
  ///   - room: Its size in bytes, if that is more than every store gets. See ``recommendedRoom``.
  public func create(
    password: Password, derivation: KeyDerivation = .argon2id, cover: Int = 0, room: Int = 0
  ) throws -> Vault {
    try translatingErrors {
      try password.validate()
      for size in [cover, room] { try Self.validate(room: size) }
      try requireVacant()
      let secret = StoreSecret()
      let header = Header(geometry: environment.geometry, cost: derivation.cost, secret: secret)
      let keyed = KeyedHeader(header: header, secret: secret)
      let keys = keys(of: try keyed.ticket(for: password.bytes))
      try build(keyed, cover: cover, room: room) { try createVault(in: $0, with: keys, $1) }
      guard let vault = try open(keyed, with: keys) else { throw Malformed() }
      return vault
    }
  }

  /// Makes the store. It is one only once `populate` has put its first blocks in.
  func build(
    _ keyed: KeyedHeader, cover: Int = 0, room: Int = 0,
    populate: (Heap, WriteAccess) throws -> Void
  ) throws {
    let heap = heap(keyed.header.geometry)
    try files.makeFolders(folder)
    try heap.writing(monitor) { access in
      try requireVacant()
      try remember(keyed)
      try files.write([], to: unfinishedMark, replacing: true)
      try heap.makeFolders()
      let blocks = { (size: Int) in (size + heap.geometry.blockSize - 1) / heap.geometry.blockSize }
      let wanted = max(environment.roomCount, blocks(room)) + blocks(cover)
      // An earlier try may have got this far.
      try add(wanted - (heap.room.plan?.size ?? 0), to: heap.room)
      try reserve(keyed.header).fill()
      try populate(heap, access)
      try keyed.header.write(in: folder, files: files)
    }
    try removeUnfinishedMark(keyed.header)
  }

  /// Makes one more vault under headers that are already at hand.
  package func addVault(password: Password, at keyedHeaders: [KeyedHeader]) throws -> Vault {
    try translatingErrors {
      try password.validate()
      let ticket = try choose(password, at: keyedHeaders)
      let heap = try heap(ticket.keyed.header.geometry, forFirstVault: false)
      let keys = keys(of: ticket)
      try heap.writing(monitor) { access in
        guard try keys.find(in: heap).isEmpty else {
          throw CofferError(.conflict, "That password is in use. Choose another.")
        }
        try createVault(in: heap, with: keys, access)
      }
      let vault = try open(ticket)
      vault.use.placement.noteCommit()
      return vault
    }
  }

  private func createVault(in heap: Heap, with keys: SlotKeys, _ access: WriteAccess) throws {
    let storage = Storage(heap: heap, keyring: Keyring(), cipher: environment.cipher)
    var ledger = Ledger(in: storage)
    if heap.placement.isInRoom { try ledger.setState(Discretion(isOn: true)) }
    try createVault(from: ledger, with: keys, stamp: .zero, access)
  }

  /// Writes the root of a ledger that no password leads to, and then the slot of one.
  func createVault(
    from start: Ledger, with keys: SlotKeys, stamp: Identifier, _ access: WriteAccess
  )
    throws
  {
    let copies = keys.mint()
    var ledger = start
    ledger.retireSlots(of: [keys.purpose])
    ledger.add(Slot(purpose: keys.purpose, copies: copies.map(\.name), stamp: stamp))
    _ = try ledger.commit(access)
    try ledger.storage.writeSigns()
    try keys.write(ledger.storage.keyring, as: copies, in: ledger.storage.heap)
  }

  /// Throws unless a store can be made here.
  package func requireVacant() throws {
    guard try isVacant else {
      throw CofferError(
        .conflict, "There is a store at \(folder) already.", remedy: .useOrNameStore)
    }
  }

  /// Whether there is no store here yet.
  package var isVacant: Bool {
    get throws {
      guard let status = try files.status(of: folder, followingLinks: true) else { return true }
      guard status.kind == .folder else {
        throw CofferError(.conflict, "\(folder) is not a folder.", remedy: .nameOtherPlace)
      }
      let hasBlocks = try files.exists(folder.appending(Heap.folderName))
      return try readHeaders().isEmpty && (!hasBlocks || files.exists(unfinishedMark))
    }
  }

  /// Whether the folder has anything in it that is no part of a store.
  package var holdsOtherFiles: Bool {
    let expected =
      [Heap.folderName, Room.folderName, "lost+found"].map { Array($0.utf8) } + [
        Array(unfinishedMark.name)
      ]
    return ((try? files.list(folder)) ?? []).contains { !expected.contains($0) }
  }

  /// There from before the first block until after the header. It tells a store that was never
  /// finished, whose blocks can serve as filler, from one that has lost its headers.
  var unfinishedMark: FilePath { folder.appending("unfinished") }

  /// Ends the making of a store whose header is there, which a crash may have cut short.
  func finishCreating(_ header: Header) throws {
    guard try files.exists(unfinishedMark) else { return }
    try header.write(in: folder, files: files, anew: true)
    try removeUnfinishedMark(header)
  }

  private func removeUnfinishedMark(_ header: Header) throws {
    try files.remove(unfinishedMark)
    try files.syncFolder(folder)
    heap(header.geometry).resetTimes()
  }
}
