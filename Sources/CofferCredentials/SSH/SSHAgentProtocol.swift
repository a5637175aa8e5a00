import CofferSystem

/// The part of the SSH agent protocol (draft-miller-ssh-agent) that lists keys and signs.
///
/// Messages here lack their length, which `Socket` adds and removes just as this protocol does.
package enum SSHAgentProtocol {
  /// The longest request to take, as in OpenSSH's agent.
  package static let messageLimit = 256 << 10

  private enum Message: UInt8 {
    case failure = 5
    case requestIdentities = 11
    case identities = 12
    case requestSignature = 13
    case signature = 14
  }

  /// The reply to one request. Whatever is malformed, unknown or impossible gets a failure.
  ///
  /// - Parameter keys: Lists the keys on offer. It is called only for a request that needs them.
  package static func reply(to request: [UInt8], keys: () throws -> [SSHKey]) -> [UInt8] {
    (try? answer(request, keys: keys)) ?? [Message.failure.rawValue]
  }

  package static func asksForSignature(_ request: [UInt8]) -> Bool {
    request.first == Message.requestSignature.rawValue
  }

  private static func answer(_ request: [UInt8], keys: () throws -> [SSHKey]) throws -> [UInt8]? {
    var reader = ByteReader(request[...])
    var reply = ByteWriter()
    switch try reader.choice() as Message {
    case .requestIdentities where reader.isAtEnd:
      let keys = try keys()
      reply.byte(Message.identities.rawValue)
      reply.sshWord(keys.count)
      for key in keys {
        reply.sshString(key.publicKey.blob)
        // ssh-add prints a comment as it comes, and refuses the whole list for a zero byte in one.
        reply.sshString(Array(key.comment.utf8).printable.utf8)
      }
    case .requestSignature:
      let (blob, data) = (Array(try reader.sshString()), Array(try reader.sshString()))
      let flags = try reader.sshWord()
      guard reader.isAtEnd, let key = try keys().first(where: { $0.publicKey.blob == blob }) else {
        return nil
      }
      let hash: SSHKey.RSAHash = flags & 2 != 0 ? .sha256 : flags & 4 != 0 ? .sha512 : .sha1
      reply.byte(Message.signature.rawValue)
      reply.sshString(try key.sign(data, rsaHash: hash))
    default:
      return nil
    }
    return reply.bytes
  }
}
