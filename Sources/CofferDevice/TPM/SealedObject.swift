import CofferSystem

/// A secret as a TPM has sealed it. The rest of its public area is a fixed template.
struct SealedObject {
  /// The hash of the secret with a random value that only the TPM knows.
  let unique: [UInt8]
  /// The private area, encrypted and authenticated under the storage key.
  let encrypted: [UInt8]
}

extension SealedObject: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(unique: Array(try reader.blob()), encrypted: Array(try reader.blob()))
  }

  func write(to writer: inout ByteWriter) {
    writer.blob(unique)
    writer.blob(encrypted)
  }
}

/// The Name of a storage key: the hash of its public area. It tells one TPM from every other.
struct PrimaryName: Equatable {
  let bytes: [UInt8]
}

extension PrimaryName: BinaryCoded {
  init(from reader: inout ByteReader) throws { bytes = Array(try reader.blob()) }
  func write(to writer: inout ByteWriter) { writer.blob(bytes) }
}
