import CofferCrypto
import CofferSystem

/// All that is stored of a store's PINs. Nothing in it can confirm a guess without the TPM.
struct PINRecord {
  let primary: PrimaryName
  let cost: PasswordCost
  let salt: [UInt8]
  /// Exactly two, indexed by ``PINHash/entry``.
  let entries: [SealedObject]
}

extension PINRecord: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(
      primary: try reader.value(), cost: try reader.value(),
      salt: Array(try reader.raw(PINHash.saltSize)),
      entries: [try reader.value(), try reader.value()])
  }

  func write(to writer: inout ByteWriter) {
    writer.value(primary)
    writer.value(cost)
    writer.raw(salt)
    for entry in entries { writer.value(entry) }
  }
}
