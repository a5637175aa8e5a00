/// Where a front sends its requests: a vault that it has opened itself, or one that an agent holds.
package protocol VaultAccess: Monitored {
  /// Tells one vault from another.
  var id: String { get }

  @discardableResult
  func perform<Asked: VaultRequest & WireRequest>(_ request: Asked) throws -> Asked.Reply
  func perform<Asked: DownloadRequest & WireRequest>(_ request: Asked, to sink: Sink) throws
    -> Asked.Reply
  func perform<Asked: UploadRequest & WireRequest>(_ request: Asked, from source: Source) throws
    -> Asked.Reply

  /// For a request whose reply is the vault to go on with.
  func proceed<Asked: KeyRequest>(_ request: Asked) throws -> Self
}

/// A request that changes which keys are at hand, and so gives the vault to go on with. Through an
/// agent, that stays in the agent.
package protocol KeyRequest: WireRequest where Reply == Void {
  /// Whether an agent goes on with it for all its clients, and not only for the one that asked.
  static var isForEveryone: Bool { get }

  func run(in vault: Vault) throws -> Vault
}

extension Vault: VaultAccess {
  @discardableResult
  package func perform<Asked: VaultRequest>(_ request: Asked) throws -> Asked.Reply {
    try under(Asked.policy) { try request.run(in: self) }
  }

  package func perform<Asked: DownloadRequest>(_ request: Asked, to sink: Sink) throws
    -> Asked.Reply
  {
    try under(Asked.policy) { try request.run(in: self, to: sink) }
  }

  package func perform<Asked: UploadRequest>(_ request: Asked, from source: Source) throws
    -> Asked.Reply
  {
    try under(Asked.policy) { try request.run(in: self, from: source) }
  }

  package func proceed<Asked: KeyRequest>(_ request: Asked) throws -> Vault {
    try under(Asked.policy) { try request.run(in: self) }
  }

  private func under<Result>(_ policy: Policy, _ run: () throws -> Result) throws -> Result {
    guard policy != .needsPassword || assurance == .password else {
      throw CofferError(.locked, "That takes the vault's password.", remedy: .givePassword)
    }
    let result = try translatingErrors(run)
    Reclaimer.runIfDue(in: self)
    if use.placement.takeNewsOfOverflow() {
      monitor.tell(
        Message(
          "This vault is most of its store's room, which is full, so the disk shows its new files.",
          remedy: .decideOnHiding))
    }
    return result
  }
}
