import CofferCrypto
import CofferModel
import CofferSystem

/// What a vault knows of one recovery phrase.
package struct Phrase: Sendable {
  package let recipient: RecoveryRecipient
  package let made: Instant
  /// The device on which it was made, if that is known.
  package let maker: DeviceID?

  package init(_ recipient: RecoveryRecipient, made: Instant, maker: DeviceID?) {
    (self.recipient, self.made, self.maker) = (recipient, made, maker)
  }

  package var id: Identifier { Identifier(derivedAs: "phrase-v1", from: recipient.publicKey) }

  /// With a MAC under the present epoch's key. So a change of key ends every phrase that it does not
  /// grant anew, whenever that was made and whatever brings it here.
  package func grant(in keyring: Keyring) -> [UInt8] {
    body + keyring.marks[0].mac(Context("phrase-grant-v1", body))
  }

  /// Nil unless it is granted in the present epoch.
  package init?(grant bytes: ArraySlice<UInt8>, in keyring: Keyring) {
    let body = Array(bytes.dropLast(16))
    var reader = ByteReader(body[...])
    guard keyring.marks[0].isValid(Array(bytes.suffix(16)), for: Context("phrase-grant-v1", body)),
      let key = try? reader.raw(32), let made = try? reader.time()
    else { return nil }
    self.init(
      RecoveryRecipient(publicKey: Array(key)), made: made, maker: try? DeviceID?(from: &reader))
  }

  private var body: [UInt8] {
    ByteWriter.encode {
      $0.raw(recipient.publicKey)
      $0.values(made, maker)
    }
  }
}
