import CofferSystem

/// What can be told of a request before it is answered.
extension SSHAgentProtocol {
  /// Whether a request that starts with this byte lists the keys or signs with one.
  package static func needsKeys(type: UInt8) -> Bool { type == 11 || asksForSignature([type]) }

  /// The public key, as a blob, with which a request asks for a signature. Nil for any other request.
  package static func signer(of request: [UInt8]) -> [UInt8]? {
    var reader = ByteReader(request.dropFirst())
    return asksForSignature(request) ? try? Array(reader.sshString()) : nil
  }

  /// The reply that says no.
  package static var refusal: [UInt8] { reply(to: []) { [] } }
}
