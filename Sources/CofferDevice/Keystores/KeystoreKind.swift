import CofferSystem

/// The kinds of keystore, best first, by the names that users give them.
package enum KeystoreKind: String, CaseIterable, Sendable {
  case tpm
  case secretService = "secret-service"
  case file

  /// What a sentence calls it.
  package var phrase: String {
    switch self {
    case .tpm: "the TPM"
    case .secretService: "the desktop keyring"
    case .file: "the file keystore"
    }
  }
}

extension KeystoreKind: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    guard let kind = KeystoreKind(rawValue: try reader.text()) else { throw Malformed() }
    self = kind
  }

  package func write(to writer: inout ByteWriter) { writer.text(rawValue) }
}
