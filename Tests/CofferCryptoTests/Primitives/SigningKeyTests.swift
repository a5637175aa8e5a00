import CofferCrypto
import Testing

struct SigningKeyTests {
  /// RFC 8032, section 7.1, tests 1 and 2.
  @Test(arguments: [
    (
      "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
      "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a", [] as [UInt8],
      """
      e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e3970
      1cf9b46bd25bf5f0595bbe24655141438e7a100b
      """
    ),
    (
      "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
      "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c", [0x72] as [UInt8],
      """
      92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613
      d0f11d8c387b2eaeb4302aeeb00d291612bb0c00
      """
    ),
  ])
  func ed25519(seed: String, point: String, message: [UInt8], signature: String) throws {
    let key = SigningKey(.ed25519(hex(point)), secret: secret(hex(seed)))
    #expect(try key.sign(message, hash: .sha512) == .bytes(hex(signature)))
    let unrelated = SigningKey(key.publicKey, secret: secret(same(1, count: 32)))
    #expect(throws: SigningKey.Fault.damaged) { try unrelated.sign(message, hash: .sha512) }
  }

  /// NIST CAVP, SigGen15_186-2.txt: the first case of each hash with the 1024-bit modulus.
  @Test func rsa() throws {
    let modulus = hex(
      """
      c8a2069182394a2ab7c3f4190c15589c56a2d4bc42dca675b34cc950e24663048441e8aa593b2bc59e198b8c
      257e882120c62336e5cc745012c7ffb063eebe53f3c6504cba6cfe51baa3b6d1074b2f398171f4b1982f4d65
      caf882ea4d56f32ab57d0c44e6ad4e9cf57a4339eb6962406e350c1b15397183fbf1f0353c9fc991
      """)
    let exponent = hex(
      """
      5dfcb111072d29565ba1db3ec48f57645d9d8804ed598a4d470268a89067a2c921dff24ba2e37a3ce8345550
      00dc868ee6588b7493303528b1b3a94f0b71730cf1e86fca5aeedc3afa16f65c0189d810ddcd81049ebbd039
      1868c50edec958b3a2aaeff6a575897e2f20a3ab5455c1bfa55010ac51a7799b1ff8483644a3d425
      """)
    let message = hex(
      """
      e567a39ae4e5ef9b6801ea0561b72a5d4b5f385f0532fc9fe10a7570f869ae05c0bdedd6e0e22d4542e9ce82
      6a188cac0731ae39c8f87f9771ef02132e64e2fb27ada8ff54b330dd93ad5e3ef82e0dda646248e35994bda1
      0cf46e5abc98aa7443c03cddeb5ee2ab82d60100b1029631897970275f119d05daa2220a4a0defba
      """)
    let withSHA256 = hex(
      """
      0e7cdd121e40323ca6115d1ec6d1f9561738455f0e9e1cd858e8b566ae2da5e8ee63d8f15c3cdd88027e1340
      6db609369c88ca99b34fa156c7ee62bc5a3923bb5a1edabd45c1a422aafcbb47e0947f35cfef87970b4b7131
      62b21916cafb8c864a3e5b9ffc989401d4eae992312a32c5bc88abbb45f99ac885b54d6b8e61b6ec
      """)
    let withSHA512 = hex(
      """
      bf3ff2c69675f1b8ed421021801fb4ce29a757f7f8869ce436d0d75ab749efc8b903d9f9cb214686147f12f3
      335fa936689c192f310ae3c5d75493f44b24bc1cd3501584aaa5004b65a8716d1eda7240ad8a529d5a0cf169
      f4054b450e076ee0d41a0011c557aa69a84a8104c909201d60fe39c79e684347ef4d144ea18f7a4e
      """)
    let key = SigningKey(.rsa(modulus: modulus, exponent: [1, 0, 1]), secret: secret(exponent))
    #expect(try key.sign(message, hash: .sha256) == .bytes(withSHA256))
    #expect(try key.sign(message, hash: .sha512) == .bytes(withSHA512))
    let unrelated = SigningKey(key.publicKey, secret: secret(exponent.dropLast()))
    #expect(throws: SigningKey.Fault.damaged) { try unrelated.sign(message, hash: .sha256) }
  }

  /// Key pairs from NIST CAVP, FIPS 186-3 SigGen.txt. The nonce is random, so no signature can be
  /// compared; `sign` verifies each under the published point.
  @Test(arguments: [
    (
      SigningKey.Curve.p256,
      "519b423d715f8b581f4fa8ee59f4771a5b44c8130b4e3eacca54a56dda72b464",
      """
      041ccbe91c075fc7f4f033bfa248db8fccd3565de94bbfb12f3c59ff46c271bf83ce4014c68811f9a21a1fdb
      2c0e6113e06db7ca93b7404e78dc7ccd5ca89a4ca9
      """
    ),
    (
      SigningKey.Curve.p384,
      """
      201b432d8df14324182d6261db3e4b3f46a8284482d52e370da41e6cbdf45ec2952f5db7ccbce3bc29449f4f
      b080ac97
      """,
      """
      04c2b47944fb5de342d03285880177ca5f7d0f2fcad7678cce4229d6e1932fcac11bfc3c3e97d942a3c56bf3
      4123013dbf37257906a8223866eda0743c519616a76a758ae58aee81c5fd35fbf3a855b7754a36d4a0672df9
      5d6c44a81cf7620c2d
      """
    ),
    (
      SigningKey.Curve.p521,
      """
      00f749d32704bc533ca82cef0acf103d8f4fba67f08d2678e515ed7db886267ffaf02fab0080dca2359b72f5
      74ccc29a0f218c8655c0cccf9fee6c5e567aa14cb926
      """,
      """
      040061387fd6b95914e885f912edfbb5fb274655027f216c4091ca83e19336740fd81aedfe047f51b42bdf68
      161121013e0d55b117a14e4303f926c8debb77a7fdaad100e7d0c75c38626e895ca21526b9f9fdf84dcecb93
      f2b233390550d2b1463b7ee3f58df7346435ff0434199583c97c665a97f12f706f2357da4b40288def888e59
      e6
      """
    ),
  ])
  func ecdsa(curve: SigningKey.Curve, scalar: String, point: String) throws {
    let key = SigningKey(.ecdsa(curve, point: hex(point)), secret: secret(hex(scalar)))
    #expect(try key.sign([1], hash: .sha256) != key.sign([1], hash: .sha256))
    for wrong in [hex(scalar).dropLast(), [], same(255, count: 200)] {
      let unrelated = SigningKey(key.publicKey, secret: secret(wrong))
      #expect(throws: SigningKey.Fault.damaged) { try unrelated.sign([1], hash: .sha256) }
    }
  }
}
