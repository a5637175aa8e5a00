import CofferCrypto
import CofferSystem

/// What to tell the person at the reader.
package enum FingerprintPrompt: UInt8, Sendable, CustomStringConvertible {
  case touch = 0
  /// The scan was too poor to compare.
  case tryAgain = 1

  package var description: String {
    switch self {
    case .touch: "Touch the fingerprint reader."
    case .tryAgain: "That could not be read. Lift your finger and try again."
    }
  }
}

/// Tells, without a touch, whether a salt still leads to the secret that it once did.
///
/// It serves the message alone. What ends fingerprint unlock is that the secret itself changes.
package struct FingerprintChecks: Equatable, Sendable, BinaryCoded {
  package let root: [UInt8]
  package let prints: [UInt8]

  package init(_ checks: (root: [UInt8], prints: [UInt8])) { (root, prints) = checks }

  package init(from reader: inout ByteReader) throws {
    self.init((Array(try reader.raw(16)), Array(try reader.raw(16))))
  }

  package func write(to writer: inout ByteWriter) { writer.raw(root + prints) }
}

/// The one message that a client sends to the helper. It names no user: the kernel does that.
package struct FingerprintRequest: Sendable, BinaryCoded {
  package static let sizeLimit = 128
  /// The most seconds for which one request may keep the reader.
  package static let longestWait: UInt8 = 60
  static let saltSize = 32
  private static let version: UInt8 = 1

  /// How many seconds to wait for a finger. With 0, it asks only whether a touch could succeed.
  package let wait: UInt8
  package let salt: [UInt8]
  /// Nil when enrolling.
  package let expected: FingerprintChecks?

  init(wait: UInt8, salt: [UInt8], expected: FingerprintChecks?) {
    (self.wait, self.salt, self.expected) = (wait, salt, expected)
  }

  package init(from reader: inout ByteReader) throws {
    guard try reader.byte() == Self.version else { throw Malformed() }
    wait = try reader.byte()
    guard wait <= Self.longestWait else { throw Malformed() }
    salt = Array(try reader.raw(Self.saltSize))
    expected = try reader.flag() ? try FingerprintChecks(from: &reader) : nil
  }

  package func write(to writer: inout ByteWriter) {
    writer.raw([Self.version, wait] + salt)
    writer.flag(expected != nil)
    if let expected { writer.value(expected) }
  }
}

/// What the helper sends back: any number of prompts, then one of the others.
package enum FingerprintReply: Sendable {
  case prompt(FingerprintPrompt)
  case refused(FingerprintError)
  case ready
  case released(SecretBytes, FingerprintChecks)

  /// Sends it, and wipes the copy of the secret that this takes.
  package func send(on socket: Socket) throws {
    func send(_ head: [UInt8], _ secret: [UInt8] = []) throws {
      try socket.send(head[...], secret[...], patience: .seconds(1))
    }
    switch self {
    case .prompt(let prompt): try send([0, prompt.rawValue])
    case .refused(let reason): try send([1, reason.rawValue])
    case .ready: try send([2])
    case .released(let secret, let checks):
      try secret.withCopy { try send([3] + checks.encoded, $0) }
    }
  }

  init(decoding message: [UInt8]) throws {
    var reader = ByteReader(message[...])
    switch try reader.byte() {
    case 0: self = .prompt(try reader.choice())
    case 1: self = .refused(try reader.choice())
    case 2: self = .ready
    case 3:
      let checks: FingerprintChecks = try reader.value()
      self = .released(SecretBytes(copying: try reader.raw(FingerprintRoot.size)), checks)
    default: throw Malformed()
    }
    guard reader.isAtEnd else { throw Malformed() }
  }
}
