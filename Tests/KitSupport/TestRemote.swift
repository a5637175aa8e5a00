import CofferKit
import CofferSync
import CofferSystem
import Synchronization

/// What has been asked of a remote.
package struct Cost: Equatable, Sendable {
  /// How often it was listed whole.
  package var listings = 0
  /// The others: one for its top, and one for each file that is looked for, read, written or deleted.
  package var requests = 0

  package init(requests: Int = 0) { self.requests = requests }
}

/// A remote in memory, which a test can tamper with, fill up or cut off.
package final class TestRemote: RemoteFiles {
  private struct State {
    var files: [String: [UInt8]]
    var stepsLeft: Int?
    var cost = Cost()
    var interruption: (start: String, skipping: Int, body: @Sendable () throws -> Void)?
    var onChange: (@Sendable (String, [UInt8]?) -> Void)?
  }

  package let name: String
  private let state: Mutex<State>

  package init(_ name: String = "remote", files: [String: [UInt8]] = [:]) {
    self.name = name
    state = Mutex(State(files: files))
  }

  package var files: [String: [UInt8]] {
    get { state.withLock { $0.files } }
    set { state.withLock { $0.files = newValue } }
  }

  /// How many more files can be put or deleted before every attempt fails. Nil for any number.
  package var stepsLeft: Int? {
    get { state.withLock { $0.stepsLeft } }
    set { state.withLock { $0.stepsLeft = newValue } }
  }

  /// Has `tell` hear of each file that is put or deleted.
  package func watch(_ tell: @escaping @Sendable (String, [UInt8]?) -> Void) {
    state.withLock { $0.onChange = tell }
  }

  package var cost: Cost { state.withLock { $0.cost } }

  package func cost(of body: () throws -> Void) rethrows -> Cost {
    state.withLock { $0.cost = Cost() }
    try body()
    return cost
  }

  /// Runs `body` once, just before a request that starts so, such as `get blocks/3f/3f09…`.
  ///
  /// - Parameter skipping: How many such requests pass first.
  package func before(
    _ start: String, skipping: Int = 0, _ body: @escaping @Sendable () throws -> Void
  ) {
    state.withLock { $0.interruption = (start, skipping, body) }
  }

  package func prepare() {}

  package func list() -> [RemoteFile] {
    state.withLock { $0.cost.listings += 1 }
    return files.map { RemoteFile(path: $0, size: $1.count) }.sorted { $0.path < $1.path }
  }

  package func listTop() throws -> [RemoteFile] {
    try count("list")
    return files.map { RemoteFile(path: $0, size: $1.count) }.filter(\.isAtTop)
  }

  package func find(_ paths: [String]) throws -> [RemoteFile] {
    try paths.compactMap { path in
      try count("find \(path)")
      return files[path].map { RemoteFile(path: path, size: $0.count) }
    }
  }

  package func get(_ wanted: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    for file in wanted {
      try count("get \(file.path)")
      if let bytes = files[file.path], bytes.count <= file.size { try take(file, bytes) }
    }
  }

  package func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws {
    for path in paths {
      if let bytes = try contents(path) { try change(path, to: bytes) }
    }
  }

  package func delete(_ paths: [String]) throws {
    for path in paths { try change(path, to: nil) }
  }

  private func count(_ request: String) throws {
    let due = state.withLock { state -> (@Sendable () throws -> Void)? in
      state.cost.requests += 1
      guard let next = state.interruption, request.hasPrefix(next.start) else { return nil }
      state.interruption = next.skipping == 0 ? nil : (next.start, next.skipping - 1, next.body)
      return next.skipping == 0 ? next.body : nil
    }
    try due?()
  }

  private func change(_ path: String, to bytes: [UInt8]?) throws {
    try count("\(bytes == nil ? "delete" : "put") \(path)")
    try state.withLock { state in
      guard state.stepsLeft != 0 else { throw CofferError(.failed, "\(name) is full.") }
      state.stepsLeft? -= 1
      state.files[path] = bytes
      state.onChange?(path, bytes)
    }
  }
}

extension Vault {
  package func add(_ remote: TestRemote, password: String = TestDevice.password) throws {
    try AddRemote.add(
      Name(remote.name), remote, password: Password(password), automatic: false, to: self)
  }

  @discardableResult
  package func sync(_ remote: TestRemote, _ choose: (inout SyncOptions) -> Void = { _ in }) throws
    -> SyncReport
  {
    var options = SyncOptions()
    options.targets = [Name(remote.name)]
    choose(&options)
    return try Sync(options).run(in: self, through: [remote].connector)[0]
  }

  /// - Parameter remotes: Those that are in reach.
  @discardableResult
  package func changeKey(by change: some KeyChange, at remotes: [TestRemote] = []) throws
    -> KeyChangeReport
  {
    try translatingErrors { try ChangeKey(change).run(in: self, through: remotes.connector) }
  }

  /// Replaces the key as for a lost device, and reaches no remote.
  package func rotateKey(newPassword: Password) throws -> Vault {
    try changeKey(by: ShutOutDevice(newPassword: newPassword))
    return self
  }
}

extension [TestRemote] {
  package var connector: Connector {
    { target in
      guard let remote = first(where: { Name($0.name) == target }) else {
        throw CofferError(.failed, "\(target.text) is out of reach.")
      }
      return remote
    }
  }
}

extension TestDevice {
  /// Joins, and does not sync yet.
  package func join(_ remote: TestRemote, like other: Vault, password: String = password) throws
    -> Vault
  {
    try store.join(
      Name(remote.name), remote, password: Password(password), secretKey: other.secretKey,
      automatic: false)
  }
}
