import CofferCredentials
import CofferCrypto
import CofferSystem
import CofferTestSupport

/// A key fresh from `ssh-keygen`, as the files `key` and `key.pub` in a folder of its own.
struct KeyFile {
  static let types = ["ed25519", "ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521", "rsa -b 2048"]
  static let passphrase = SecretBytes(copying: "open sesame".utf8)

  let folder: TemporaryFolder
  var run: Script
  let bytes: [UInt8]

  init(_ options: String, protected: Bool = false) throws {
    folder = try TemporaryFolder()
    run = Script(in: folder.path)
    let passphrase = protected ? "open sesame" : ""
    try run("ssh-keygen -q -f key -C 'zoë at home' -a 1 -N '\(passphrase)' -t \(options)")
    bytes = try run.bytes("cat key")
  }

  /// The public key's line without its comment.
  var bareLine: String { get throws { try run("cut -d' ' -f1,2 key.pub") } }
}
