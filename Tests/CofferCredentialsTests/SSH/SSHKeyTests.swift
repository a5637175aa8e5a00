import CofferCredentials
import CofferCrypto
import CofferSystem
import CofferTestSupport
import Testing

struct SSHKeyTests {
  static let pemTypes = KeyFile.types.dropFirst().flatMap { [$0 + " -m PEM", $0 + " -m PKCS8"] }

  @Test(arguments: KeyFile.types)
  func agreesWithSSHKeygen(type: String) throws {
    let file = try KeyFile(type)
    let key = try SSHKey(parsing: file.bytes)
    #expect(key.comment == "zoë at home")
    #expect(try key.authorizedKey == file.run("cat key.pub"))
    #expect(
      try SSHPublicKey.fingerprint(of: key.publicKey.blob)
        == file.run("ssh-keygen -lf key.pub | cut -d' ' -f2"))
  }

  @Test(arguments: KeyFile.types + pemTypes)
  func readsKeysAsPeopleStoreThem(type: String) throws {
    let file = try KeyFile(type)
    let crlf = file.bytes.flatMap { $0 == 10 ? [13, 10] : [$0] }
    let noted = Array("My key:\n\n".utf8) + file.bytes + Array("\nmade last year".utf8)
    for text in [file.bytes, file.bytes.dropLast(), crlf, crlf.dropLast(2), noted] {
      let key = try SSHKey(parsing: text)
      try key.check()
      #expect(try key.authorizedKey.hasPrefix(file.bareLine))
      #expect(try SSHPublicKey(ofPrivateKey: text) == key.publicKey)
    }
  }

  @Test(
    arguments: KeyFile.types + pemTypes + OpenSSHCipher.allCases.map { "ed25519 -Z \($0.rawValue)" }
  )
  func opensProtectedKeys(type: String) throws {
    let file = try KeyFile(type, protected: true)
    #expect(throws: SSHKeyError.needsPassphrase) { try SSHKey(parsing: file.bytes) }
    for wrong in ["", "open barley"] {
      #expect(throws: SSHKeyError.wrongPassphrase) {
        try SSHKey(parsing: file.bytes, passphrase: SecretBytes(copying: wrong.utf8))
      }
    }
    let key = try SSHKey(parsing: file.bytes, passphrase: KeyFile.passphrase)
    try key.check()
    #expect(try key.publicKey.authorizedKey() == file.bareLine)
    #expect(key.comment == (type.contains("-m") ? "" : "zoë at home"))
    if type.contains("-m") {
      #expect(throws: SSHKeyError.needsPassphrase) { try SSHPublicKey(ofPrivateKey: file.bytes) }
    } else {
      #expect(try SSHPublicKey(ofPrivateKey: file.bytes) == key.publicKey)
    }
  }

  @Test(arguments: [
    ("openssl genpkey -algorithm ed25519", "ssh-ed25519"),
    ("openssl ecparam -genkey -name prime256v1", "ecdsa-sha2-nistp256"),
    ("openssl ecparam -genkey -name secp384r1 | openssl ec -no_public", "ecdsa-sha2-nistp384"),
    (
      "openssl ecparam -genkey -name secp521r1 | openssl ec -conv_form compressed",
      "ecdsa-sha2-nistp521"
    ),
  ])
  func readsKeysFromOpenSSL(command: String, type: String) throws {
    let folder = try TemporaryFolder()
    let key = try SSHKey(parsing: Script(in: folder.path).bytes(command))
    try key.check()
    #expect(key.publicKey.type == type)
  }

  @Test(arguments: [
    ("true", SSHKeyError.notAPrivateKey),
    ("cat key.pub", .notAPrivateKey),
    ("head -n 3 key", .damaged),
    ("sed 4d key", .damaged),
    ("openssl genrsa 1024 | sed 4d", .damaged),
    ("head -c 70000 /dev/zero", .tooLarge),
    ("openssl genpkey -algorithm ed448", .unsupportedType),
    ("openssl ecparam -genkey -name secp256k1", .unsupportedType),
    ("openssl genrsa 512", .unsupportedSize(bits: 512)),
  ])
  func namesWhatIsWrong(command: String, error: SSHKeyError) throws {
    let file = try KeyFile("ed25519")
    #expect(throws: error) { try SSHKey(parsing: file.run.bytes(command)) }
  }

  @Test(arguments: ["ed25519", "ecdsa", "rsa -b 1024", "ecdsa -m PEM", "rsa -b 1024 -m PKCS8"])
  func aChangedByteIsRefusedOrHarmless(type: String) throws {
    let file = try KeyFile(type)
    let original = try SSHKey(parsing: file.bytes).publicKey
    var generator = SeededGenerator(seed: 3)
    for _ in 0..<150 {
      var text = file.bytes
      text[generator.number(below: text.count)] = UInt8(65 + generator.number(below: 26))
      do {
        let key = try SSHKey(parsing: text)
        try key.check()
        #expect(key.publicKey == original)
      } catch {
        #expect(error is SSHKeyError)
      }
    }
  }

  @Test func aNewKeyLoadsInOpenSSH() throws {
    let folder = try TemporaryFolder()
    let file = try SSHKey.generate(comment: "zoë at home")
    let line = try Script(in: folder.path)(
      "umask 077; echo \(file.base64) | base64 -d > key; ssh-keygen -yf key")
    #expect(try SSHKey(parsing: file).authorizedKey == line)
    #expect(line.hasPrefix("ssh-ed25519 ") && line.hasSuffix(" zoë at home"))
    #expect(try SSHKey.generate(comment: "zoë at home") != file)
  }

  @Test(arguments: KeyFile.types)
  func writesWhatOpenSSHAndOpenSSLRead(type: String) throws {
    let file = try KeyFile(type)
    let key = try SSHKey(parsing: file.bytes)
    try file.run("umask 077; echo \(key.file().base64) | base64 -d > copy")
    #expect(try file.run("ssh-keygen -yf copy") == file.run("cat key.pub"))
    try file.run("ssh-keygen -Y sign -n test -f copy < key.pub > signature 2> /dev/null")
    try file.run("ssh-keygen -Y check-novalidate -n test -s signature < key.pub")
    let der = try key.pkcs8().withCopy(\.base64)
    let pem = try file.run.bytes("echo \(der) | base64 -d | openssl pkey -inform DER -check")
    #expect(try SSHKey(parsing: pem).publicKey == key.publicKey)
  }

  @Test(arguments: [
    "pkcs8 -topk8 -v1 PBE-MD5-DES", "pkcs8 -topk8 -v2 rc2", "rsa -traditional -des",
  ])
  func aRetiredCipherIsNotCalledAWrongPassphrase(command: String) throws {
    let file = try KeyFile("rsa -b 1024 -m PEM")
    let text = try file.run.bytes(
      "openssl \(command) -provider legacy -provider default -in key -passout 'pass:open sesame' 2> /dev/null"
    )
    #expect(throws: SSHKeyError.unsupportedProtection) {
      try SSHKey(parsing: text, passphrase: KeyFile.passphrase)
    }
  }

  @Test func aSecondVersionKeyMustFitItsPublicHalf() throws {
    let der = try SSHKey(parsing: SSHKey.generate(comment: "")).pkcs8().withCopy { $0.map(\.self) }
    let key = try SSHKey(parsing: Array(PEM.text(ofPrivateKey: der).utf8))
    func secondVersion(with point: [UInt8]) -> [UInt8] {
      let start: [UInt8] = [0x30, 0x51, 2, 1, 1]
      return Array(PEM.text(ofPrivateKey: start + der[5...] + [0x81, 0x21, 0] + point).utf8)
    }
    let point = Array(key.publicKey.blob.suffix(32))
    #expect(try SSHKey(parsing: secondVersion(with: point)).publicKey == key.publicKey)
    #expect(throws: SSHKeyError.damaged) {
      try SSHKey(parsing: secondVersion(with: point.reversed()))
    }
  }

  @Test(arguments: ["ed25519", "ecdsa -m PEM", "rsa -b 1024 -m PKCS8"], [false, true])
  func mendingAKeyTwiceIsAsMendingItOnce(type: String, isProtected: Bool) throws {
    let file = try KeyFile(type, protected: isProtected)
    #expect(SSHKeyText.forOpenSSH(file.bytes, passphrase: KeyFile.passphrase) == file.bytes)
    var generator = SeededGenerator(seed: 5)
    let pieces = ["\n", "\r\n", " ", "\t", "-----", "note", ":"].map { Array($0.utf8) }
    for _ in 0..<100 {
      var text = file.bytes
      for _ in 0..<3 {
        let place = [0, generator.number(below: text.count), text.count][generator.number(below: 3)]
        text.insert(contentsOf: pieces[generator.number(below: pieces.count)], at: place)
      }
      let mended = SSHKeyText.forOpenSSH(text, passphrase: nil)
      #expect(SSHKeyText.forOpenSSH(mended, passphrase: nil) == mended)
      #expect(mended.filter { $0 > 32 }.sorted() == text.filter { $0 > 32 }.sorted())
    }
  }

  @Test func aCommentCannotAddALine() throws {
    var key = try SSHKey(parsing: KeyFile("ed25519").bytes)
    key.comment = "one\ntwo"
    #expect(!key.authorizedKey.contains("\n"))
  }
}
