import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// A phone that may add files, for the length of one request.
struct Sender {
  let vault: Vault
  let phone: Phone

  var inbox: Inbox { vault.inbox }
  var pieceSize: Int { vault.heap.geometry.pieceSize }
  var uptime: Duration { vault.store.environment.clock.uptime }

  /// Runs one request. The phone hears no progress, and only the refusals that are written for it. Any other
  /// cause may tell of the vault, and becomes a notice, which an agent keeps for the person at the computer.
  static func serve<Reply>(in vault: Vault, _ body: (Sender) throws -> Reply) throws -> Reply {
    var quiet = vault
    quiet.monitor = Monitor(tell: vault.monitor.tell, isCancelled: vault.monitor.isCancelled)
    do {
      let phone = try quiet.catalog.read { try quiet.sendingPhone(in: $0) }
      return try body(Sender(vault: quiet, phone: phone))
    } catch {
      let error = CofferError(error)
      guard !error.isForSender else { throw error }
      vault.monitor.tell(Message("Something from a phone was not stored.", because: error))
      if case .outgrowsRoom = error.reason { throw CofferError.noRoomForSent }
      throw error.isOutOfSpace ? CofferError.noRoomForSent : .notStored
    }
  }

  /// Throws if the phone has been revoked, or its folder locked, since the request began.
  func requireStanding() throws { _ = try vault.catalog.read { try vault.sendingPhone(in: $0) } }

  /// Gathers the bytes of this request. Only then does it take the blocks lock, under which `body` runs.
  func receive(_ size: Int, from source: Source, _ body: (Parcel) throws -> Void) throws {
    try inbox.receive(size, from: source, of: phone.id, at: uptime) { parcel in
      try vault.catalog.holdingBlocks {
        try requireStanding()
        try body(parcel)
      }
    }
    inbox.noteProgress(size)
  }

  /// The test of whether the phone may be told of an ordinary live file.
  func sight(in snapshot: Snapshot) throws -> (Entry, Holding) -> Bool {
    let receipts = try snapshot.shared.state(Receipts.self) ?? Receipts()
    let folders = Set(snapshot.folders(at: phone.folder))
    return { entry, holding in
      receipts.has(holding.stream, from: phone.id)
        || folders.contains(snapshot.tree.parent(of: entry))
        || entry.shot != nil && phone.grants.contains(.pictures)
    }
  }

  func partialFile(_ id: String) throws -> PartialFile {
    guard let file = inbox.file(of: phone.id, where: { $0.id.description == id }) else {
      throw CofferError.sendAgain
    }
    return file
  }
}

extension Snapshot {
  var phoneIDs: [String] { get throws { try phoneBook?.pairings.map(\.id.description) ?? [] } }
}

extension Vault {
  /// The phone that is asking. Throws unless it may add files, and its folder can take them.
  func sendingPhone(in snapshot: Snapshot) throws -> Phone {
    let phone = try phone(granted: .add, in: snapshot)
    guard !phone.isFolderLocked else { throw CofferError.sentFolderIsLocked }
    do { _ = try snapshot.place(phone.folder.appending("a file"), .equivalent) } catch {
      throw CofferError.sentFolderIsItem
    }
    return phone
  }
}

/// Of these a phone answers the kind `conflict` by trying again, `invalid` by leaving out what it was
/// sending, and `failed` by stopping.
extension CofferError {
  static let sentFolderIsLocked = CofferError(.failed, message: phoneFolderLocked.message)
  static let sentFolderIsItem = CofferError(
    .failed,
    "This phone's folder cannot be made. At the computer, rename the item that has its name.")
  static let noRoomForSent = CofferError(
    .failed, "The computer has no room for it. Make room there, then send it again.")
  static let notStored = CofferError(
    .failed, "The computer could not store it. Coffer says why when you next use it there.")
  static let beyondSendingLimits = CofferError(
    .invalid,
    "A file may have from 1 byte to \(SendingTerms.sizeLimit >> 30) GiB, and a request \(SendingTerms.countLimit) files and one piece's bytes. Send less at once."
  )

  fileprivate var isForSender: Bool {
    let written: [CofferError] = [
      .sentFolderIsLocked, .sentFolderIsItem, .beyondSendingLimits, .wrongLength, .sendAgain,
    ]
    return kind == .cancelled || reason == .unpaired || reason == .beyondScope
      || written.contains(self)
  }
}
