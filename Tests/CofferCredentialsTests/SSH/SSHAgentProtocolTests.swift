import CofferCredentials
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

struct SSHAgentProtocolTests {
  let failure: [UInt8] = [5]

  @Test(arguments: KeyFile.types)
  func servesOpenSSH(type: String) throws {
    var file = try KeyFile(type)
    let keys = try [KeyFile("ed25519"), file].map { try SSHKey(parsing: $0.bytes) }
    let listener = try Listener(at: file.folder["agent"])
    defer { listener.shutDown() }
    Thread.detachNewThread {
      while let client = try? listener.accept() {
        while let request = try? client.receive(limit: SSHAgentProtocol.messageLimit) {
          try? client.send(SSHAgentProtocol.reply(to: request) { keys }[...])
        }
      }
    }
    file.run.environment["SSH_AUTH_SOCK"] = listener.path.bytes
    let run = file.run

    #expect(throws: Script.Failed.self) { try run("ssh-add key") }
    #expect(throws: Script.Failed.self) { try run("ssh-add -D") }
    // With the private file gone, only the agent can sign.
    try run("rm key; echo hello > note; echo me $(cat key.pub) > signers")
    #expect(try run("ssh-add -L") == keys[0].authorizedKey + "\n" + run("cat key.pub"))
    try run("ssh-add -T key.pub")
    try run("ssh-keygen -Y sign -f key.pub -n file note")
    let verify = "ssh-keygen -Y verify -f signers -I me -n file -s note.sig"
    #expect(
      try run(verify + " < note").hasSuffix(SSHPublicKey.fingerprint(of: keys[1].publicKey.blob)))
    #expect(throws: Script.Failed.self) { try run("echo other | " + verify) }
  }

  @Test(arguments: [(0, "1", "ssh-rsa"), (2, "256", "rsa-sha2-256"), (4, "512", "rsa-sha2-512")])
  func theFlagsPickTheRSAHash(flags: UInt8, bits: String, name: String) throws {
    let file = try KeyFile("rsa -b 2048 -m PEM")
    let key = try SSHKey(parsing: file.bytes)
    let expected = try file.run.bytes("printf data | openssl dgst -sha\(bits) -sign key")
    let reply = SSHAgentProtocol.reply(to: signRequest(key, flags: flags)) { [key] }
    #expect(reply == [14] + string(string(Array(name.utf8)) + string(expected)))
  }

  @Test func failsForAllElse() throws {
    let key = try SSHKey(parsing: KeyFile("ed25519").bytes)
    let request = signRequest(key, flags: 0)
    #expect(SSHAgentProtocol.reply(to: request) { [key] }.first == 14)
    #expect(SSHAgentProtocol.reply(to: request) { [] } == failure)
    #expect(SSHAgentProtocol.reply(to: [11]) { [] } == [12, 0, 0, 0, 0])
    #expect(SSHAgentProtocol.reply(to: [11]) { throw Cancelled() } == failure)

    var generator = SeededGenerator(seed: 4)
    var bad = request.indices.map { Array(request[..<$0]) }
    bad += [request + [0], [11, 0], [13, 255, 255, 255, 255]]
    bad += (0...255).map { [UInt8($0)] + generator.bytes(1 + generator.number(below: 40)) }
    for message in bad { #expect(SSHAgentProtocol.reply(to: message) { [key] } == failure) }
  }

  private func string(_ bytes: [UInt8]) -> [UInt8] {
    withUnsafeBytes(of: UInt32(bytes.count).bigEndian, Array.init) + bytes
  }

  private func signRequest(_ key: SSHKey, flags: UInt8) -> [UInt8] {
    let fields = string(key.publicKey.blob) + string(Array("data".utf8))
    return [13] + fields + [0, 0, 0, flags]
  }
}
