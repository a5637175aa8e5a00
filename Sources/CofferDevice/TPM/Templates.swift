internal import CTSS

// These are part of the format: after any change, nothing that was sealed before would load.

/// Whether wrong authorizations for an object count towards the TPM's lockout.
enum Guessing {
  /// For a PIN. A lockout blocks the object.
  case limited
  /// For 256 random bits, which need no limit. The object works through a lockout.
  case unlimited
}

extension TPM2B_PUBLIC {
  /// A P-256 storage key. The TPM derives it from its owner seed, so it is the same key each time
  /// until the TPM is cleared, and nothing has to be stored there.
  static var storageKey: TPM2B_PUBLIC {
    var key = TPM2B_PUBLIC()
    key.publicArea.type = TPM2_ALG_ECC
    key.publicArea.nameAlg = TPM2_ALG_SHA256
    key.publicArea.objectAttributes =
      boundToTPM | TPMA_OBJECT_SENSITIVEDATAORIGIN | TPMA_OBJECT_NODA | TPMA_OBJECT_RESTRICTED
      | TPMA_OBJECT_DECRYPT
    key.publicArea.parameters.eccDetail.symmetric.algorithm = TPM2_ALG_AES
    key.publicArea.parameters.eccDetail.symmetric.keyBits.aes = 128
    key.publicArea.parameters.eccDetail.symmetric.mode.aes = TPM2_ALG_CFB
    key.publicArea.parameters.eccDetail.scheme.scheme = TPM2_ALG_NULL
    key.publicArea.parameters.eccDetail.curveID = TPM2_ECC_NIST_P256
    key.publicArea.parameters.eccDetail.kdf.scheme = TPM2_ALG_NULL
    return key
  }

  /// Sealed data that an authorization value releases.
  static func sealedData(_ guessing: Guessing, unique: [UInt8] = []) -> TPM2B_PUBLIC {
    var digest = TPM2B_DIGEST()
    digest.size = unique.withUnsafeBytes { fill(&digest.buffer, $0) }
    var object = TPM2B_PUBLIC()
    object.publicArea.type = TPM2_ALG_KEYEDHASH
    object.publicArea.nameAlg = TPM2_ALG_SHA256
    object.publicArea.objectAttributes = boundToTPM | (guessing == .limited ? 0 : TPMA_OBJECT_NODA)
    object.publicArea.parameters.keyedHashDetail.scheme.scheme = TPM2_ALG_NULL
    object.publicArea.unique.keyedHash = digest
    return object
  }

  private static var boundToTPM: TPMA_OBJECT {
    TPMA_OBJECT_FIXEDTPM | TPMA_OBJECT_FIXEDPARENT | TPMA_OBJECT_USERWITHAUTH
  }
}

extension TPM2B_NV_PUBLIC {
  /// An index that only its authorization value reads and writes, even through a lockout.
  static func secret(at index: TPM2_HANDLE, label: [UInt8], size: UInt16) -> TPM2B_NV_PUBLIC {
    var digest = TPM2B_DIGEST()
    digest.size = label.withUnsafeBytes { fill(&digest.buffer, $0) }
    let attributes = TPMA_NV_AUTHREAD | TPMA_NV_AUTHWRITE | TPMA_NV_WRITEALL | TPMA_NV_NO_DA
    return TPM2B_NV_PUBLIC(
      size: 0,
      nvPublic: TPMS_NV_PUBLIC(
        nvIndex: index, nameAlg: TPM2_ALG_SHA256, attributes: attributes, authPolicy: digest,
        dataSize: size))
  }
}

extension TPMT_SYM_DEF {
  /// AES-128 in CFB mode, which every PC's TPM has.
  static var sessionCipher: TPMT_SYM_DEF {
    TPMT_SYM_DEF(algorithm: TPM2_ALG_AES, keyBits: .init(aes: 128), mode: .init(aes: TPM2_ALG_CFB))
  }
}
