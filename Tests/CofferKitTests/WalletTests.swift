import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

struct WalletTests {
  static let phrase = "ozone drill grab fiber curtain grace pudding thank cruise elder eight picnic"
  let device = TestDevice()

  @Test(.enabled(if: samplesAreExpected))
  func everyPublishedVectorIsUnderstoodAsCopiedFromPaper() throws {
    let file = Data(try sample("standards/bip39-vectors.json"))
    let vectors = try #require(
      try JSONDecoder().decode([String: [[String]]].self, from: file)["english"])
    #expect(vectors.count == 24)
    let vault = try device.create()
    for vector in vectors {
      let lines = vector[1].split(separator: " ").enumerated().map {
        "\($0 + 1). \($1.uppercased())"
      }
      try vault.add("w", type: .wallet, [.secret(lines.joined(separator: "\r\n"))], replacing: true)
      #expect(try vault.text(of: "phrase", in: "w") == vector[1])
    }
  }

  @Test(arguments: [
    (phrase.replacing("fiber", with: "fibre"), "Word 4 is mistyped"),
    (phrase.replacing("fiber", with: "fibre"), "'fiber'"),
    (phrase.replacing("ozone drill", with: "drill ozone"), "out of place"),
    (phrase + " zoo", "there are 13"), ("", "there are 0"),
    (String(repeating: "zoo ", count: 5000), "too long"),
  ])
  func aWrongPhraseIsRefusedOnAddAndEdit(wrong: String, says: String) throws {
    let vault = try device.create()
    try vault.add("w", type: .wallet, [.secret(Self.phrase)])
    for error in [
      failure { try vault.add("x", type: .wallet, [.secret(wrong)]) },
      failure { try vault.edit("w", [.field("Seed", wrong)]) },
    ] {
      #expect(error?.kind == .invalid)
      #expect(error?.description.contains(says) == true)
      #expect(error?.description.contains("curtain") == false)
    }
    #expect(try vault.paths() == ["w"] && vault.text(in: "w") == Self.phrase)
  }

  @Test func otherSchemesAndPassphrasesAreKeptExactly() throws {
    let (vault, odd) = (try device.create(), " Ábaco  abdomen\n")
    try vault.add("w", type: .wallet, [.secret(odd).unchecked, .field("passphrase", odd)])
    try vault.edit("w", [.addTag("cold")])
    try vault.add("login", [.field("phrase", odd)])
    #expect(try vault.text(in: "w") == odd && vault.text(of: "passphrase", in: "w") == odd)
    #expect(try vault.text(of: "phrase", in: "login") == odd)
  }

  @Test func onlyAKeyOfThisVaultThatIsInForceIsAProof() throws {
    func proof(_ password: String) throws -> Proof {
      try Proof(
        device.store.ticket(for: Password(password), at: device.store.keyedHeaders(secretKey: nil)))
    }
    let vault = try device.create()
    _ = try device.store.addVault(
      password: Password("other"), at: device.store.keyedHeaders(secretKey: nil))
    let own = try Proof(decoding: proof(TestDevice.password).encoded[...])
    try vault.perform(CheckProof(own))
    #expect(failure { try vault.perform(CheckProof(proof("other"))) }?.kind == .wrongPassword)
    try vault.changePassword(to: Password("new"))
    #expect(failure { try vault.perform(CheckProof(own)) }?.kind == .wrongPassword)
    try vault.perform(CheckProof(proof("new")))
  }
}
