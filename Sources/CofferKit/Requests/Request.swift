/// One operation on a vault, as a value. `docs/architecture.md` walks through adding one.
package protocol Request: SendableMetatype {
  associatedtype Reply

  static var policy: Policy { get }
}

/// What a request takes to be run, and what it means for an agent's idle time. A lock stops any.
package enum Policy: Sendable {
  /// It starts the idle time again, and so does its progress.
  case use
  /// Asking it does not keep the vault open.
  case passive
  /// It runs only for someone who has just given the password, and never in an agent.
  case needsPassword
}

package typealias Sink = (ArraySlice<UInt8>) throws -> Void

/// Fills a range of a buffer, and returns how many bytes it gave. Fewer than were asked for end the
/// stream.
package typealias Source = (inout [UInt8], Range<Int>) throws -> Int

package protocol VaultRequest: Request {
  associatedtype Reply

  func run(in vault: Vault) throws -> Reply
}

/// A request that gives a stream of bytes before its reply.
package protocol DownloadRequest: Request {
  associatedtype Reply

  func run(in vault: Vault, to sink: Sink) throws -> Reply
}

/// A request that takes a stream of bytes.
package protocol UploadRequest: Request {
  associatedtype Reply

  func run(in vault: Vault, from source: Source) throws -> Reply
}
