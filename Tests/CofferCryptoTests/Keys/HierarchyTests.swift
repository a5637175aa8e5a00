import CofferSystem
import Testing

@testable import CofferCrypto

/// Known answers for every derivation. If one of these changes, existing vaults no longer open.
///
/// They were computed without Coffer's code, in Python: `hashlib`, `hmac`, `unicodedata`, the
/// `cryptography` package and the reference libargon2.
struct HierarchyTests {
  private let salt = run(0x00, count: 32)
  private let storeSecret = StoreSecret(secret(run(0x20, count: 16)))
  private let id = Identifier(high: 0x6061_6263_6465_6667, low: 0x6869_6a6b_6c6d_6e6f)
  private let context = Context("label", [1, 2], [])

  private func key<Purpose>(_: Purpose.Type) -> Key<Purpose> {
    Key(bytes: secret(run(0x40, count: 32)))
  }

  @Test(arguments: [
    (
      PasswordCost.standardArgon2id,
      "18aabb3a721548693b1cf31e4998f62f5df2082c2b204c39951be1d80ce42af5"
    ),
    (.standardScrypt, "b67d750e0df098e8293dddbf7f14767d6f4fa62ee54be2f8ba5664d6e696f300"),
    (.standardPBKDF2, "448c1c760d3c6dc37c0923b69996d527d337918fb99f99dc518e4367d32c9239"),
  ])
  func theMasterKey(cost: PasswordCost, expected: String) throws {
    let master = try Key<Role.Master>(
      password: secret("caf\u{e9} \u{fb01}n".utf8), secret: #require(storeSecret), salt: salt,
      cost: cost)
    #expect(master.bytes.hex == expected)
  }

  @Test func theMasterKeysChildren() {
    let master = key(Role.Master.self)
    #expect(
      master.slotNaming.bytes.hex
        == "d6a61259a3b30f45850e7235c8a12f031dd71e09b9ce4aa2921918e8aa08e218")
    #expect(
      master.slotBlocks.bytes.hex
        == "7cd65d37188beef80dc69ddb49d0bdcb3ee77f056b1bb7b7759a03659ecb92bb")
    #expect(
      master.kek.bytes.hex == "d18fb4522858d4e6153d56019832cbb4d8cd2bfba86f495a5e7501817c65390b")
  }

  @Test func theVaultKeysChildren() {
    let vault = key(Role.Vault.self)
    #expect(
      vault.blocks.bytes.hex == "0d1cf5d456e079bd389005df828c914f18467a9e8fa6bafba7d337cfa054690f")
    #expect(
      vault.catalog.bytes.hex == "0f287d8b23d2c6f835d04234c0b3ff289fd97a5967d7d062d47d07231101ec20")
    #expect(
      vault.item(id, type: "login").bytes.hex
        == "83947543938c12f3f8458520207fb0a00b66d210f3a4916299f2e36d7fd0ee51")
  }

  @Test(arguments: [
    (Cipher.aes256GCM, "ad9cc4f4babc7950b50dd4e4b1f4498fd16d876d1273a6c2a40daf9fb658f960"),
    (.chaCha20Poly1305, "a047ebc6054edd8682be32ea3f092243ade7e36af63ee320755b801586477765"),
  ])
  func aBlocksKey(cipher: Cipher, expected: String) {
    #expect(key(Role.Blocks.self).pages(of: salt, cipher: cipher).key.bytes.hex == expected)
  }

  @Test(arguments: [
    (Cipher.aes256GCM, "f4424293dba15253cfcf7dfa1b887948f02a07a5d2"),
    (.chaCha20Poly1305, "cfef32ab59407a0f6375977803574aac16155525cf"),
  ])
  func aStreamsChunk(cipher: Cipher, expected: String) {
    var sealed = [UInt8](repeating: 0, count: 5 + tagSize)
    ChunkCipher(key(Role.Content.self).chunks(of: id, cipher: cipher))
      .seal(ArraySlice("chunk".utf8), index: 258, isLast: true, into: &sealed, at: 0)
    #expect(sealed.hex == expected)
  }

  @Test func macs() {
    #expect(key(Role.Naming.self).mac(context).hex == "4023183591a460dd8bbcd4569104a757")
    #expect(storeSecret?.mac(context).hex == "8070aed6f7ee855cc6c76858e3f458d9")
  }

  @Test func aSealedField() throws {
    let sealed = hex(
      """
      808182838485868788898a8b8c8d8e8f90919293949596976ad6188da5406b31
      8e92ce609ef8d2140d58dd8d553f5b
      """)
    #expect(try key(Role.Sealing.self).open(sealed, in: context) == Array("hunter2".utf8))
  }

  @Test func aWrappedKey() throws {
    let wrapped = hex(
      """
      808182838485868788898a8b8c8d8e8f909192939495969702a274fac4375f73
      2285f6128a62cd5abe36c3aa87c27337a4cc0ef2f7ec20cd1dda79361a5a2904
      2d4c72bc22d94cdd
      """)
    let content: Key<Role.Content> = try key(Role.Sealing.self).unwrap(wrapped, in: context)
    #expect(content.bytes.hex == salt.hex)
  }
}
