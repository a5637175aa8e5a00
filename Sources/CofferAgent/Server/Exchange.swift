import CofferKit
import CofferSync
import CofferSystem
import Synchronization

/// The agent's side of one connection: runs each request on the vault, and relays its progress and
/// its bytes.
final class Exchange: Sendable {
  private let socket: Socket
  private let state: LockState
  private let clearance: Clearance
  private let clock: any TimeSource
  private let nextProgress: Mutex<Duration>
  /// The vault with the folders open that this client alone has given the password of.
  private let own = Mutex<Vault?>(nil)

  init(on socket: Socket, state: LockState, clock: any TimeSource) {
    self.socket = socket
    self.state = state
    clearance = Clearance(clock: clock)
    self.clock = clock
    nextProgress = Mutex(clock.uptime + .milliseconds(100))
  }

  /// Does what is asked, and answers. It throws only if the connection is of no more use.
  func serve(_ operation: Operation, _ arguments: ByteReader) throws {
    do {
      try state.withVault(isUse: operation != .browserRequests) { vault in
        var vault = own.withLock { $0 } ?? vault
        (vault.monitor, vault.isProven) = (monitor, clearance.isGrantedByPassword)
        if operation.yieldsToLock {
          vault.monitor.isCancelled = { [socket, state] in
            socket.isReadable || state.timeLeft == nil
          }
        }
        state.takeNews().forEach(vault.monitor.notice)
        var arguments = arguments
        // The answer is part of the work: the agent does not end until it is on its way.
        do { try send(.reply, perform(operation, &arguments, on: vault)) } catch let error
          as CofferError
        {
          try send(.failure, error)
        }
      }
    } catch let error as CofferError {
      try send(.failure, error)
    }
  }

  func send(_ kind: Answer, _ value: any BinaryCoded) throws {
    var bytes = value.encoded
    defer { bytes.wipe() }
    try send(kind, bytes[...])
  }

  private func perform(_ operation: Operation, _ reader: inout ByteReader, on vault: Vault) throws
    -> any BinaryCoded
  {
    func next<Argument: BinaryCoded>() throws -> Argument { try reader.value() }
    // Before, for what other processes have removed, and after, for what this request has.
    state.codes.dropThoseMissing(from: vault)
    defer { state.codes.dropThoseMissing(from: vault) }
    switch operation {
    case .status, .lock: throw Malformed()
    case .items: return try vault.items(in: next(), recursively: next())
    case .itemsOfTypes: return try vault.items(ofTypes: next())
    case .search: return try vault.search(next())
    case .value: return Name(try value(of: next() as String?, in: next(), of: vault))
    case .details:
      let (path, reveal) = (try next() as ItemPath, try next() as Bool)
      return try state.codes.adding(
        to: cleared(vault.details(of: path, reveal: reveal)), reveal: reveal)
    case .history: return try vault.history(of: next(), reveal: next()).map(cleared)
    case .holdCode: return try state.codes.hold(next(), for: next(), in: vault)
    case .prove: try clearance.grant(on: next(), by: vault)
    case .oneTimeCode:
      return try vault.code(of: next(), at: next() as Int?, counter: next() as Int?)
    case .codeURI: return try vault.codeURI(of: next())
    case .audit: return try vault.audit(withHashes: next())
    case .add:
      return try vault.add(next(), type: next(), next(), keeping: next(), replacing: next())
    case .edit: return try state.codes.edit(next(), next(), keeping: next() as Keeping?, in: vault)
    case .move: return try vault.move(next(), to: next(), replacing: next())
    case .restoreRevision: return try vault.restore(revision: next(), of: next())
    case .remove: return try vault.remove(next(), recursively: next(), purging: next())
    case .trash: return try vault.trash(recursively: next())
    case .restore: return try vault.restore(next(), to: next() as ItemPath?)
    case .emptyTrash: return try vault.emptyTrash()
    case .isTrashWithheld: return try vault.isTrashWithheld()
    case .putFiles:
      let sources = zip(try next() as [FilePath], try next() as [Name?]).map { ($0, title: $1) }
      return try vault.put(sources, in: next(), keeping: next(), moving: next(), replacing: next())
    case .putStream:
      return try vault.put(
        at: next(), keeping: next(), date: next() as Timestamp?, replacing: next(), from: pull)
    case .extract: return try vault.extract(next(), intoFolder: next(), replacing: next())
    case .verify: return try vault.verify()
    case .repair:
      let (before, after) = try vault.repair(
        acceptingLoss: next(), from: next() as FilePath?, password: next() as Password?)
      return [before, after]
    case .remotes: return try vault.remotes()
    case .removeRemote: try vault.removeRemote(next())
    case .setAutomatic: try vault.setAutomatic(next(), for: next())
    case .sync: return try vault.sync(next())
    case .follow:
      var followed = try vault.follow(next())
      followed.monitor = Monitor()
      own.withLock { $0 = nil }
      state.follow(followed)
    case .conflicts: return try vault.conflicts(reveal: next())
    case .resolve: return try vault.resolve(next(), field: next() as String?, choice: next())
    case .backUpForDevice: return try vault.backUpForDevice { try send(.data, $0) }
    case .compact: return try vault.compact()
    case .secretKey: return vault.secretKey
    case .gitLogin: return try vault.gitLogin(for: next()) as GitLogin?
    case .read:
      try vault.read(next(), attachmentNamed: next() as Name?, range: next() as Range<Int>?) {
        try send(.data, $0)
      }
    case .importItems:
      return try vault.importItems([IncomingItem](decoding: pullAll()[...]), dryRun: next())
    case .timeline: return try vault.timeline(in: next(), favoritesOnly: next(), range: next())
    case .thumbnails: return try vault.thumbnails(of: next()).map { $0.map { Name($0) } }
    case .preview: return try vault.preview(of: next())
    case .readPreview:
      try vault.readPreview(of: next(), range: next() as Range<Int>?) { try send(.data, $0) }
    case .dropPreviews:
      vault.dropPreviews()
      try state.withVault { $0.dropPreviews() }
    case .catchUpMedia: return try vault.catchUpMedia(again: next())
    case .makeFolder: try vault.makeFolder(next())
    case .checkFolder: return try vault.checkFolder(next(), for: next())
    case .protect: try vault.protect(folder: next(), with: next(), creating: next())
    case .unprotect: try vault.unprotect(folder: next(), with: next())
    case .unlockFolder: try vault.unlock(folder: next(), with: next())
    case .lockFolder: try vault.lock(folder: next() as ItemPath?)
    case .changeFolderPassword: try vault.changePassword(ofFolder: next(), from: next(), to: next())
    case .openFolders:
      var opened = try vault.opening(foldersWith: next())
      opened.monitor = Monitor()
      own.withLock { $0 = opened }
    case .checkVacancy: try vault.checkVacancy(of: next(), replacing: next())
    case .checkPurge: try vault.checkPurge(of: next(), recursively: next())
    case .approve: try vault.approve(next())
    case .reject: try vault.reject(next())
    case .browserRequests: return state.approvals.pending
    case .approveBrowser:
      try state.approvals.approve(
        next(), .init(account: next(), keeping: next(), isVerified: clearance.isGranted), in: vault)
    case .denyBrowser: try state.approvals.deny(next())
    }
    return true
  }

  private func value(of field: String?, in path: ItemPath, of vault: Vault) throws -> [UInt8] {
    if let code = state.codes.value(of: field, in: path, of: vault) { return code }
    let (value, isGuarded) = try vault.field(field, in: path)
    if isGuarded { try clearance.require() }
    return value
  }

  private func cleared(_ revision: Revision) throws -> Revision {
    if revision.revealsGuardedField { try clearance.require() }
    return revision
  }

  private var monitor: Monitor {
    // A client that has gone shows as cancelled, so a failure to tell it more needs no handling.
    Monitor(
      progress: { [self] done, total in
        let now = clock.uptime
        let isDue = nextProgress.withLock { next in
          defer { if now >= next { next = now + .milliseconds(100) } }
          return now >= next
        }
        if isDue { try? send(.progress, ByteWriter.encode { $0.values(done, total) }[...]) }
      },
      notice: { [self] in try? send(.notice, $0) },
      isCancelled: { [socket] in socket.isReadable })
  }

  /// Takes the next part of a stream from the client. A client that goes away has not ended it.
  private func pull(into buffer: inout [UInt8], _ range: Range<Int>) throws -> Int {
    try send(.wantData, range.count)
    let received = try talking { stop in
      do { return try socket.receive(limit: range.count, until: stop) } catch is Cancelled {
        try socket.send(
          [Answer.failure.rawValue], CofferError.inputStalled.encoded[...], until: stop)
        throw Cancelled()
      }
    }
    guard var part = received else { throw Cancelled() }
    defer { part.wipe() }
    buffer.overwrite(at: range.lowerBound, with: part[...])
    return part.count
  }

  private func pullAll() throws -> [UInt8] {
    var (all, part) = ([UInt8](), [UInt8](repeating: 0, count: 1 << 20))
    while true {
      let count = try pull(into: &part, part.indices)
      all += part[..<count]
      if count < part.count { return all }
    }
  }

  private func send(_ kind: Answer, _ bytes: ArraySlice<UInt8>) throws {
    try talking { try socket.send([kind.rawValue], bytes, until: $0) }
  }

  /// After a failure part of a message may have crossed, so the connection is ended.
  private func talking<Result>(_ body: (Cancellation) throws -> Result) throws -> Result {
    let start = clock.uptime
    do {
      return try body(
        Cancellation { [state, clock] in state.patience.map { clock.uptime - start > $0 } ?? false
        })
    } catch {
      socket.shutDown()
      throw Cancelled()
    }
  }
}
