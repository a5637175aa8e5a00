import CofferKit

/// How the agent serves one type of request.
struct Route: Sendable {
  let name: String
  let policy: Policy
  /// Reads the request from its body, runs it, and returns its reply, encoded.
  let run: @Sendable (ArraySlice<UInt8>, Vault, Exchange) throws -> [UInt8]

  init<Asked: VaultRequest & WireRequest>(_ type: Asked.Type) {
    self.init(type) { request, vault, _ in try vault.perform(request) }
  }

  init(_ type: Sync.Type) { self.init(inTurn: type) }
  init(_ type: SyncMirrors.Type) { self.init(inTurn: type) }
  init(_ type: StopWaiting.Type) { self.init(inTurn: type) }

  /// It waits for any sync that the agent has begun by itself.
  private init<Asked: VaultRequest & WireRequest>(inTurn type: Asked.Type) {
    self.init(type) { request, vault, exchange in
      try translatingErrors {
        try exchange.state.syncing.take(until: vault.monitor.cancellation) {
          try vault.perform(request)
        }
      }
    }
  }

  init<Asked: DownloadRequest & WireRequest>(_ type: Asked.Type) {
    self.init(type) { request, vault, exchange in
      try vault.perform(request) { try exchange.send(.data, $0) }
    }
  }

  init<Asked: UploadRequest & WireRequest>(_ type: Asked.Type) {
    self.init(type) { request, vault, exchange in try vault.perform(request, from: exchange.pull) }
  }

  init<Asked: KeyRequest>(_ type: Asked.Type) {
    self.init(type) { request, vault, exchange in
      exchange.proceed(with: try vault.proceed(request), forEveryone: Asked.isForEveryone)
    }
  }

  init<Asked: ConnectionRequest>(_ type: Asked.Type) {
    self.init(type) { request, vault, exchange in try request.run(in: vault, on: exchange) }
  }

  private init<Asked: WireRequest>(
    _ type: Asked.Type, perform: @escaping @Sendable (Asked, Vault, Exchange) throws -> Asked.Reply
  ) {
    precondition(Asked.policy != .needsPassword, "an agent has no password")
    (name, policy) = (Asked.name, Asked.policy)
    run = { body, vault, exchange in
      guard body.isEmpty || !Asked.isBulk else { throw CofferError.malformedRequest }
      let request = try Asked(body: Asked.isBulk ? exchange.pullAll()[...] : body)
      return try Asked.encode(perform(request, vault, exchange))
    }
  }
}
