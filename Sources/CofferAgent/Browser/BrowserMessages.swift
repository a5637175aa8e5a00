import CofferSystem

/// All that a browser's host can ask for. It has a socket of its own, which takes nothing else.
/// A request is the protocol's version, one of these, and its arguments.
enum BrowserOperation: UInt8, CaseIterable {
  /// These need no pairing.
  case hash, identify, pair, outcome, reset

  case pairing, logins, code, save, update, generate, lock, register, signIn

  static let version: UInt8 = 1
  static let requestLimit = 1 << 20
}

/// The first byte of the agent's one message in return.
enum BrowserAnswer: UInt8 { case reply, failure, refusal, passkeyRefusal }

/// Why the agent will not do what a browser asks.
package enum BrowserRefusal: UInt8, Error {
  case locked
  case unpaired
  /// The id is not that of a login which this connection has been given.
  case notServed
  /// The person said no or did not answer, or too many requests are waiting.
  case denied
}

/// What a browser shows to be let in.
package struct BrowserCredential: Sendable, BinaryCoded {
  package let id: String
  package let key: [UInt8]

  package init(id: String, key: [UInt8]) {
    self.id = id
    self.key = key
  }

  package init(from reader: inout ByteReader) throws {
    self.init(id: try reader.value(), key: Array(try reader.blob()))
  }

  package func write(to writer: inout ByteWriter) {
    writer.value(id)
    writer.blob(key)
  }
}
