import CofferKit
import CofferLedger
import CofferSystem

/// The vault that an agent holds. For one thread.
package struct AgentClient: VaultAccess {
  package var monitor: Monitor
  /// As it was when the connection was made.
  package let status: AgentStatus
  let connection: AgentConnection

  /// Nil if the store has no agent.
  package init?(at address: AgentAddress, monitor: Monitor) throws {
    guard let connection = try AgentConnection(to: address),
      let status = try connection.status(monitor)
    else { return nil }
    self.connection = connection
    self.status = status
    self.monitor = monitor
  }

  package var id: String { status.vault }

  package func items(in folder: ItemPath, recursively: Bool) throws -> [Item] {
    try call(.items, folder, recursively)
  }

  package func items(ofTypes types: [ItemType]) throws -> [Item] { try call(.itemsOfTypes, types) }

  package func search(_ query: String) throws -> [Item] { try call(.search, query) }

  package func value(of field: String?, in path: ItemPath) throws -> [UInt8] {
    Array((try call(.value, field, path) as Name).bytes)
  }

  package func details(of path: ItemPath, reveal: Bool) throws -> Revision {
    try call(.details, path, reveal)
  }

  package func history(of path: ItemPath, reveal: Bool) throws -> [Revision] {
    try call(.history, path, reveal)
  }

  package func code(of path: ItemPath, at seconds: Int?, counter: Int?) throws -> IssuedCode {
    try call(.oneTimeCode, path, seconds, counter)
  }

  package func codeURI(of path: ItemPath) throws -> String { try call(.codeURI, path) }

  package func audit(withHashes: Bool) throws -> Audit { try call(.audit, withHashes) }

  package func checkVacancy(of path: ItemPath, replacing: Bool) throws {
    _ = try call(.checkVacancy, path, replacing) as Bool
  }

  package func add(
    _ path: ItemPath, type: ItemType, _ changes: [Change], keeping: Keeping, replacing: Bool
  ) throws
    -> Item
  {
    try call(.add, path, type, changes.map(Self.forAgent), keeping, replacing)
  }

  package func edit(_ path: ItemPath, _ changes: [Change], keeping: Keeping?) throws -> Item {
    try call(.edit, path, changes.map(Self.forAgent), keeping)
  }

  package func move(_ paths: [ItemPath], to destination: ItemPath, replacing: Bool) throws -> [Item]
  {
    try call(.move, paths, destination, replacing)
  }

  package func restore(revision number: Int, of path: ItemPath) throws -> Item {
    try call(.restoreRevision, number, path)
  }

  package func checkPurge(of paths: [ItemPath], recursively: Bool) throws {
    _ = try call(.checkPurge, paths, recursively) as Bool
  }

  package func remove(_ paths: [ItemPath], recursively: Bool, purging: Bool) throws -> Int {
    try call(.remove, paths, recursively, purging)
  }

  package func trash(recursively: Bool) throws -> [Item] { try call(.trash, recursively) }

  package func restore(_ path: ItemPath, to destination: ItemPath?) throws -> Item {
    try call(.restore, path, destination)
  }

  package func emptyTrash() throws -> Int { try call(.emptyTrash) }

  package func isTrashWithheld() throws -> Bool { try call(.isTrashWithheld) }

  package func put(
    _ sources: [(FilePath, title: Name?)], in folder: ItemPath, keeping: Keeping, moving: Bool,
    replacing: Bool
  ) throws -> Outcome {
    let paths = try sources.map { try Self.forAgent($0.0) }
    let titles = zip(sources, paths).map { source, path in
      source.title ?? (source.0.name == path.name ? nil : Name(source.0.name))
    }
    return try Self.asGiven(
      sources.map(\.0), call(.putFiles, paths, titles, folder, keeping, moving, replacing))
  }

  package func put(
    at path: ItemPath, keeping: Keeping, date: Timestamp?, replacing: Bool,
    from source: (inout [UInt8], Range<Int>) throws -> Int
  ) throws -> Outcome {
    try connection.call(
      .putStream, monitor, ByteWriter.encode { $0.values(path, keeping, date, replacing) },
      source: source
    )
  }

  package func read(
    _ path: ItemPath, attachmentNamed name: Name?, range: Range<Int>?,
    to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    _ =
      try connection.call(
        .read, monitor, ByteWriter.encode { $0.values(path, name, range) }, sink: sink) as Bool
  }

  package func extract(_ path: ItemPath, intoFolder folder: FilePath, replacing: Bool) throws
    -> Outcome
  {
    try Self.asGiven([folder], call(.extract, path, Self.forAgent(folder), replacing))
  }

  /// The items go as a stream, since they may be more than a request holds.
  package func importItems(_ items: [IncomingItem], dryRun: Bool) throws -> [Arrival] {
    try connection.call(
      .importItems, monitor, dryRun.encoded, source: source(of: items.encoded[...]))
  }

  package func timeline(in folder: ItemPath, favoritesOnly: Bool, range: Range<Int>) throws
    -> Timeline
  {
    try call(.timeline, folder, favoritesOnly, range)
  }

  package func thumbnails(of ids: [String]) throws -> [[UInt8]?] {
    (try call(.thumbnails, ids) as [Name?]).map { $0.map { Array($0.bytes) } }
  }

  package func preview(of path: ItemPath) throws -> Preview { try call(.preview, path) }

  package func readPreview(
    of path: ItemPath, range: Range<Int>?, to sink: (ArraySlice<UInt8>) throws -> Void
  ) throws {
    _ =
      try connection.call(
        .readPreview, monitor, ByteWriter.encode { $0.values(path, range) }, sink: sink) as Bool
  }

  package func dropPreviews() throws { _ = try call(.dropPreviews) as Bool }

  package func catchUpMedia(again: Bool) throws -> Outcome { try call(.catchUpMedia, again) }

  package func makeFolder(_ path: ItemPath) throws { _ = try call(.makeFolder, path) as Bool }

  package func checkFolder(_ path: ItemPath, for work: FolderWork) throws -> Bool {
    try call(.checkFolder, path, work)
  }

  package func protect(folder path: ItemPath, with password: Password, creating: Bool) throws {
    _ = try call(.protect, path, password, creating) as Bool
  }

  package func unprotect(folder path: ItemPath, with password: Password) throws {
    _ = try call(.unprotect, path, password) as Bool
  }

  package func unlock(folder path: ItemPath, with password: Password) throws {
    _ = try call(.unlockFolder, path, password) as Bool
  }

  package func lock(folder path: ItemPath?) throws { _ = try call(.lockFolder, path) as Bool }

  package func changePassword(ofFolder path: ItemPath, from old: Password, to new: Password) throws
  {
    _ = try call(.changeFolderPassword, path, old, new) as Bool
  }

  /// The folders are open for this connection alone.
  package func opening(foldersWith password: Password) throws -> AgentClient {
    _ = try call(.openFolders, password) as Bool
    return self
  }

  package func verify() throws -> Verification { try call(.verify) }

  package func compact() throws -> Int { try call(.compact) }

  package func storeSecretKey() throws -> SecretKey { try call(.secretKey) }

  package func gitLogin(for request: GitLogin) throws -> GitLogin? { try call(.gitLogin, request) }

  package func approve(_ login: GitLogin) throws { _ = try call(.approve, login) as Bool }

  package func reject(_ login: GitLogin) throws { _ = try call(.reject, login) as Bool }

  /// Has the agent show guarded fields to this connection for the next minute.
  package func prove(_ ticket: Ticket) throws {
    var proof = Proof(ticket).encoded
    defer { proof.wipe() }
    _ = try connection.call(.prove, monitor, proof) as Bool
  }

  /// Has the agent keep a card's security code in its memory alone, until it locks.
  package func hold(code: [UInt8], for card: ItemPath) throws -> Item {
    try call(.holdCode, Name(code), card)
  }

  /// What browsers are waiting to have approved, the oldest first. Asking is no use of the vault.
  package func browserRequests() throws -> [BrowserRequest] { try call(.browserRequests) }

  /// Does what a browser has asked for. The site is told that the person was verified if this
  /// connection has called ``prove(_:)`` in the last minute.
  ///
  /// - Parameters:
  ///   - account: An index into the request's accounts.
  ///   - keeping: For a new passkey.
  package func approve(browserRequest id: String, account: Int = 0, keeping: Keeping = .usual)
    throws
  {
    _ = try call(.approveBrowser, id, account, keeping) as Bool
  }

  package func deny(browserRequest id: String) throws { _ = try call(.denyBrowser, id) as Bool }

  func call<each Argument: BinaryCoded, Reply: BinaryCoded>(
    _ operation: Operation, _ arguments: repeat each Argument
  ) throws -> Reply {
    var writer = ByteWriter()
    writer.values(repeat each arguments)
    return try connection.call(operation, monitor, writer.bytes)
  }

  /// Has failures name files as the caller did, though the agent was given absolute paths.
  private static func asGiven(_ paths: [FilePath], _ outcome: Outcome) -> Outcome {
    guard !paths.contains(where: \.isAbsolute), let here = try? FilePath("_").absolute().parent
    else { return outcome }
    return outcome.relative(to: here)
  }

  private static func forAgent(_ change: Change) throws -> Change {
    guard case .attach(let path) = change.action else { return change }
    return Change(.attach(try forAgent(path)))
  }

  /// A path that means to the agent what `path` means here. The agent has another working folder,
  /// and `/dev/fd/N` or `/proc/self` would lead to its own files.
  static func forAgent(_ path: FilePath) throws -> FilePath {
    let absolute = try path.absolute()
    let isOwn = ["/dev/fd/", "/dev/std", "/proc/self/", "/proc/thread-self/"].contains {
      absolute.bytes.starts(with: $0.utf8)
    }
    guard isOwn else { return absolute }
    guard let real = try? DiskFiles().resolve(absolute) else {
      throw CofferError(.invalid, "\(path) is not a regular file. Name a file, or pipe it in.")
    }
    return real
  }
}
