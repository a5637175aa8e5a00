import CofferSystem

/// A request that can go to another process.
package protocol WireRequest: Request, Codable {
  /// What goes on the wire. A request that comes to mean something else gets a new one.
  static var name: String { get }
  /// Whether it may be larger than one message, and so goes as a stream.
  static var isBulk: Bool { get }

  /// Replaces each path on the disk with one that means the same to the other process.
  mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws
  /// Has the reply name files as this request did.
  func restorePaths(in reply: Reply) -> Reply

  static func encode(_ reply: Reply) throws -> [UInt8]
  static func decodeReply(_ bytes: ArraySlice<UInt8>) throws -> Reply
}

extension WireRequest {
  package static var isBulk: Bool { false }

  package func resolvePaths(by resolve: (FilePath) throws -> FilePath) {}
  package func restorePaths(in reply: Reply) -> Reply { reply }
}

extension WireRequest where Reply: Codable {
  package static func encode(_ reply: Reply) throws -> [UInt8] { try Wire.encode(reply) }

  package static func decodeReply(_ bytes: ArraySlice<UInt8>) throws -> Reply {
    try Wire.decode(from: bytes)
  }
}

extension WireRequest where Reply == Void {
  package static func encode(_ reply: Reply) -> [UInt8] { [] }

  package static func decodeReply(_ bytes: ArraySlice<UInt8>) throws {
    guard bytes.isEmpty else { throw Malformed() }
  }
}
