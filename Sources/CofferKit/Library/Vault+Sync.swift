import CofferSync

/// Remotes and conflicts. A remote is named by a folder's path, or as `rclone:NAME:PATH`.
extension Vault {
  public func remotes() throws -> [RemoteStatus] { try perform(ListRemotes()) }

  /// Makes a place a remote of this vault. The first ``sync()`` fills it.
  ///
  /// - Parameters:
  ///   - password: The vault's, which will open the remote too.
  ///   - automatic: Whether the command's agent syncs with it by itself.
  public func addRemote(_ target: String, password: Password, automatic: Bool = true) throws {
    try perform(AddRemote(Target(naming: target), password: password, automatic: automatic))
  }

  /// Forgets a remote. What it holds stays there.
  public func removeRemote(_ target: String) throws {
    try perform(RemoveRemote(Target(naming: target).name))
  }

  /// Exchanges changes with each remote. One that fails does not stop the others, so look at each
  /// report's ``SyncReport/problems``.
  public func sync() throws -> [SyncReport] { try perform(Sync()) }

  /// Takes the password that another device has given the vault, and syncs.
  ///
  /// - Parameter secretKey: The new words, if the other device has replaced those too.
  /// - Returns: The vault, with its locked folders closed, and what the sync came to.
  public func follow(_ newPassword: Password, secretKey: SecretKey? = nil) throws -> (
    vault: Vault, reports: [SyncReport]
  ) {
    try FollowPassword(newPassword, secretKey: secretKey).resume(SyncOptions(), in: self)
  }

  /// The devices that have synced the vault, this one first.
  public func devices() throws -> [DeviceStatus] { try perform(ListDevices()) }

  /// The fields that two devices changed at once, by path.
  ///
  /// - Parameter reveal: Whether to open the masked values too. A wallet's never are.
  public func conflicts(reveal: Bool = false) throws -> [Conflict] {
    try perform(ListConflicts(reveal: reveal))
  }

  /// Settles conflicts of an item. The other values stay in its history.
  ///
  /// - Parameters:
  ///   - field: As ``Conflict/field`` has it. By default every field in conflict.
  ///   - choice: Which of ``Conflict/choices`` to keep, from 1.
  /// - Returns: How many fields were settled.
  @discardableResult
  public func resolve(_ path: ItemPath, field: String? = nil, choice: Int) throws -> Int {
    try perform(ResolveConflict(path, field: field, choice: choice))
  }
}

extension Store {
  /// Brings the vault that `password` opens at a remote into this store, and syncs. A store that is
  /// missing is made. If this is cut short, it can be called again.
  ///
  /// - Parameter secretKey: That of the other device's store.
  public func join(
    _ target: String, password: Password, secretKey: SecretKey, automatic: Bool = true
  ) throws -> (vault: Vault, report: SyncReport) {
    try join(Target(naming: target), password: password, secretKey: secretKey, automatic: automatic)
  }
}

extension Target {
  fileprivate init(naming text: String) throws {
    self = try translatingErrors { try Target(text.utf8) }
  }
}
