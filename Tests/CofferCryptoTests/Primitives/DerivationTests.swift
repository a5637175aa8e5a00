import CofferSystem
import Testing

@testable import CofferCrypto

struct DerivationTests {
  typealias HKDF = Vector<(key: [UInt8], salt: [UInt8], info: [UInt8])>

  @Test(arguments: [
    HKDF(
      "RFC 5869, A.1", (same(0x0b, count: 22), run(0, count: 13), run(0xf0, count: 10)),
      gives: """
        3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf
        34007208d5b887185865
        """),
    HKDF(
      "RFC 5869, A.2", (run(0, count: 80), run(0x60, count: 80), run(0xb0, count: 80)),
      gives: """
        b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c
        59045a99cac7827271cb41c65e590e09da3275600c2f09b8367793a9aca3db71
        cc30c58179ec3e87c14c01d5c1f3434f1d87
        """),
    HKDF(
      "RFC 5869, A.3", (same(0x0b, count: 22), [], []),
      gives: """
        8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d
        9d201395faa4b61a96c8
        """),
  ])
  func hkdf(vector: HKDF) {
    let (key, salt, info) = vector.input
    let output = OpenSSL.hkdfSHA256(secret(key), salt: salt, info: info, count: vector.output.count)
    #expect(output.hex == vector.output.hex)
  }

  typealias PBKDF2 = Vector<(password: String, salt: String, rounds: Int)>

  @Test(arguments: [
    PBKDF2(
      "RFC 7914, section 11, first", ("passwd", "salt", 1),
      gives: """
        55ac046e56e3089fec1691c22544b605f94185216dde0465e68b9d57c20dacbc
        49ca9cccf179b645991664b39d77ef317c71b845b1e30bd509112041d3a19783
        """),
    PBKDF2(
      "RFC 7914, section 11, second", ("Password", "NaCl", 80_000),
      gives: """
        4ddcd8f60b98be21830cee5ef22701f9641a4418d04c0414aeff08876b34ab56
        a1d425a1225833549adb841b51c9b3176a272bdebba1d078478f62b397f33c8d
        """),
  ])
  func pbkdf2(vector: PBKDF2) throws {
    let (password, salt, rounds) = vector.input
    let output = try OpenSSL.pbkdf2(
      secret(password.utf8), salt: Array(salt.utf8), rounds: rounds, count: 64)
    #expect(output.hex == vector.output.hex)
  }

  typealias Scrypt = Vector<(password: String, salt: String, n: Int, r: Int, p: Int)>

  // The RFC's fourth vector takes a gibibyte.
  @Test(arguments: [
    Scrypt(
      "RFC 7914, section 12, first", ("", "", 16, 1, 1),
      gives: """
        77d6576238657b203b19ca42c18a0497f16b4844e3074ae8dfdffa3fede21442
        fcd0069ded0948f8326a753a0fc81f17e8d3e0fb2e0d3628cf35e20c38d18906
        """),
    Scrypt(
      "RFC 7914, section 12, second", ("password", "NaCl", 1024, 8, 16),
      gives: """
        fdbabe1c9d3472007856e7190d01e9fe7c6ad7cbc8237830e77376634b373162
        2eaf30d92e22a3886ff109279d9830dac727afb94a83ee6d8360cbdfa2cc0640
        """),
    Scrypt(
      "RFC 7914, section 12, third", ("pleaseletmein", "SodiumChloride", 16384, 8, 1),
      gives: """
        7023bdcb3afd7348461c06cd81fd38ebfda8fbba904f8e3ea9b543f6545da1f2
        d5432955613f0fcf62d49705242a9af9e61e85dc0d651e40dfcf017b45575887
        """),
  ])
  func scrypt(vector: Scrypt) throws {
    let (password, salt, n, r, p) = vector.input
    let output = try Sodium.scrypt(
      secret(password.utf8), salt: Array(salt.utf8), n: n, r: r, p: p, count: 64)
    #expect(output.hex == vector.output.hex)
  }

  typealias Argon2id = Vector<(password: [UInt8], salt: [UInt8], kibibytes: Int, passes: Int)>

  // RFC 9106's vector has four lanes and a secret, which libsodium does not offer.
  @Test(arguments: [
    Argon2id(
      "libsodium, test/default/pwhash_argon2id, tv 0",
      (
        hex(
          """
          a347ae92bce9f80f6f595a4480fc9c2fe7e7d7148d371e9487d75f5c23008ffa
          e065577a928febd9b1973a5a95073acdbeb6a030cfc0d79caa2dc5cd011cef02
          c08da232d76d52dfbca38ca8dcbd665b17d1665f7cf5fe59772ec909733b24de
          97d6f58d220b20c60d7c07ec1fd93c52c31020300c6c1facd77937a597c7a6
          """), hex("5541fbc995d5c197ba290346d2c559de"), 7_256_678 / 1024, 5
      ),
      gives: """
        18acec5d6507739f203d1f5d9f1d862f7c2cdac4f19d2bdff64487e60d969e3c
        ed615337b9eec6ac4461c6ca07f0939741e57c24d0005c7ea171a0ee1e734824
        9d135b38f222e4dad7b9a033ed83f5ca27277393e316582033c74affe2566a2b
        ea47f91f0fd9fe49ece7e1f79f3ad6e9b23e0277c8ecc4b313225748dd2a80f5
        679534a0700e246a79a49b3f74eb89ec6205fe1eeb941c73b1fcf1
        """),
    Argon2id(
      "libsodium, test/default/pwhash_argon2id, tv 4",
      (
        hex(
          """
          4a857e2ee8aa9b6056f2424e84d24a72473378906ee04a46cb05311502d5250b
          82ad86b83c8f20a23dbb74f6da60b0b6ecffd67134d45946ac8ebfb3064294bc
          097d43ced68642bfb8bbbdd0f50b30118f5e
          """), hex("39d82eef32010b8b79cc5ba88ed539fb"), 1_432_947 / 1024, 3
      ),
      gives: """
        08d8cd330c57e1b4643241d05bb468ba4ee4e932cd0858816be9ef15360b27bb
        d06a87130ee92222be267a29b81f5ae8fe8613324cfc4832dc49387fd0602f1c
        57b4d0f3855db94fb7e12eb05f9a484aed4a4307abf586cd3d55c809bc081541
        e00b682772fb2066504ff935b8ebc551a2083882f874bc0fae68e56848ae34c9
        1097c3bf0cca8e75c0797eef3efde3f75e005815018db3cf7c109a812264c4de
        69dcb22322dbbcfa447f5b00ecd1b04a7be1569c8e556adb7bba48adf81d
        """),
  ])
  func argon2id(vector: Argon2id) throws {
    let (password, salt, kibibytes, passes) = vector.input
    let output = try Sodium.argon2id(
      secret(password), salt: salt, kibibytes: kibibytes, passes: passes, count: vector.output.count
    )
    #expect(output.hex == vector.output.hex)
  }
}
