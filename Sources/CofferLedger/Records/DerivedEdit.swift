import CofferCrypto
import CofferModel
import CofferSystem

/// A derived edit gives one field of a picture its first value, from a sidecar. No person makes it, so
/// it yields to all that a person does: to any other value of its field, and to any deletion. It is no
/// version in the history.
///
/// It is told by its id, which an envelope lists, so this takes no key. Every device that derives one
/// field makes the same edit, and so what replaces it on one device replaces it on all.
extension Identifier {
  /// `derived` in ASCII, and a zero.
  private static let derivedMark: UInt64 = 0x6465_7269_7665_6400

  /// - Parameter sample: Some bytes of the picture. Without them, the id would let anyone who sees
  ///   the envelope test a guess at the field, and so at the name of an album.
  init(deriving field: Name, of record: Identifier, sample: [UInt8]) {
    let parts = record.encoded + sha256(sample) + field.bytes
    let hash = Identifier(derivedAs: "derived-edit-v1", from: parts)
    self.init(high: Self.derivedMark, low: hash.firstWord)
  }

  package var isDerivedEdit: Bool { firstWord == Self.derivedMark }
}
