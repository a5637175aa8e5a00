internal import CTSS
import CofferCrypto
import Glibc

/// The TPM's storage key, and an HMAC session salted to it that encrypts in both directions.
///
/// Only the holder of that key learns the salt. So whoever listens on the bus, or answers in the
/// TPM's place, gets no secret and nothing to test a PIN against.
struct TPMSession {
  let connection: TPMConnection
  let name: PrimaryName
  private let primary: ESYS_TR
  private let session: ESYS_TR

  /// What a command names to be authorized and encrypted by this session.
  var handle: ESYS_TR { session }

  private var tss: CofferTSS { connection.tss }
  private var context: OpaquePointer? { connection.context }

  init(_ connection: TPMConnection, expecting expected: PrimaryName?) throws {
    let (tss, context) = (connection.tss, connection.context)
    let primary = try connection.makeHandle("CreatePrimary") { handle in
      let code = tss.Esys_CreatePrimary(
        context, ESYS_TR(ESYS_TR_RH_OWNER), ESYS_TR(ESYS_TR_PASSWORD), noHandle, noHandle,
        [TPM2B_SENSITIVE_CREATE()], [.storageKey], [TPM2B_DATA()], [TPML_PCR_SELECTION()], &handle,
        nil, nil, nil, nil)
      if code.isWrongAuthorization { throw TPMError.ownerPasswordSet }
      return code
    }

    // tss2 has checked that this Name is the hash of the public key that the salt will go to.
    let found: TPM2B_NAME = try connection.fetch("GetName") {
      tss.Esys_TR_GetName(context, primary, &$0)
    }
    name = PrimaryName(bytes: bytes(of: found.name, count: found.size))
    guard expected == nil || expected == name else { throw TPMError.otherTPM }

    session = try connection.makeHandle("StartAuthSession") {
      tss.Esys_StartAuthSession(
        context, primary, noHandle, noHandle, noHandle, noHandle, nil, TPM2_SE_HMAC,
        [.sessionCipher], TPM2_ALG_SHA256, &$0)
    }
    let attributes = TPMA_SESSION_CONTINUESESSION | TPMA_SESSION_DECRYPT | TPMA_SESSION_ENCRYPT
    try connection.check(
      "SetAttributes", tss.Esys_TRSess_SetAttributes(context, session, attributes, 0xff))
    self.primary = primary
    self.connection = connection
  }

  /// Seals up to 128 bytes, to be released by this TPM alone, against 32 bytes of `authorization`.
  func seal(_ secret: SecretBytes, authorization: SecretBytes, guessing: Guessing) throws
    -> SealedObject
  {
    var input = TPM2B_SENSITIVE_CREATE()
    defer { wipe(&input) }
    input.sensitive.data.size = secret.withUnsafeBytes { fill(&input.sensitive.data.buffer, $0) }
    input.sensitive.userAuth.size = authorization.withUnsafeBytes {
      fill(&input.sensitive.userAuth.buffer, $0)
    }
    var publicPart: UnsafeMutablePointer<TPM2B_PUBLIC>?
    defer { tss.Esys_Free(publicPart) }
    let privatePart: TPM2B_PRIVATE = try connection.fetch("Create") {
      tss.Esys_Create(
        context, primary, session, noHandle, noHandle, &input, [.sealedData(guessing)],
        [TPM2B_DATA()], [TPML_PCR_SELECTION()], &$0, &publicPart, nil, nil, nil)
    }
    let unique = publicPart?.pointee.publicArea.unique.keyedHash ?? TPM2B_DIGEST()
    return SealedObject(
      unique: bytes(of: unique.buffer, count: unique.size),
      encrypted: bytes(of: privatePart.buffer, count: privatePart.size))
  }

  /// The sealed secret, or nil if `authorization` is wrong.
  func unseal(_ object: SealedObject, authorization: SecretBytes, guessing: Guessing) throws
    -> SecretBytes?
  {
    var privatePart = TPM2B_PRIVATE()
    privatePart.size = object.encrypted.withUnsafeBytes { fill(&privatePart.buffer, $0) }
    let publicPart = TPM2B_PUBLIC.sealedData(guessing, unique: object.unique)
    let handle = try connection.makeHandle("Load") {
      tss.Esys_Load(context, primary, session, noHandle, noHandle, &privatePart, [publicPart], &$0)
    }
    defer { connection.flush(handle) }

    try authorize(handle, with: authorization)
    var output: UnsafeMutablePointer<TPM2B_SENSITIVE_DATA>?
    let code = tss.Esys_Unseal(context, handle, session, noHandle, noHandle, &output)
    if code.isWrongAuthorization { return nil }
    try connection.check("Unseal", code)
    guard let output else { throw TPMError.failed(command: "Unseal", code: code) }
    defer {
      wipe(&output.pointee)
      tss.Esys_Free(output)
    }
    let count = Int(output.pointee.size)
    return withUnsafeBytes(of: &output.pointee.buffer) { SecretBytes(copying: $0.prefix(count)) }
  }

  /// Has later commands on `object` prove that they know `authorization`.
  func authorize(_ object: ESYS_TR, with authorization: SecretBytes) throws {
    var proof = TPM2B_AUTH()
    defer { wipe(&proof) }
    proof.size = authorization.withUnsafeBytes { fill(&proof.buffer, $0) }
    try connection.check("SetAuth", tss.Esys_TR_SetAuth(context, object, &proof))
  }
}

extension TSS2_RC {
  /// Bits 6 and 8 to 11 of these codes only say which session or parameter was at fault.
  fileprivate var isWrongAuthorization: Bool {
    [coffer_rc_auth_fail, coffer_rc_bad_auth].contains(self & ~0xf40)
  }
}

func wipe<Value: BitwiseCopyable>(_ value: inout Value) {
  withUnsafeMutablePointer(to: &value) { explicit_bzero($0, MemoryLayout<Value>.size) }
}

/// The start of a C array.
func bytes(of array: some BitwiseCopyable, count: UInt16) -> [UInt8] {
  withUnsafeBytes(of: array) { Array($0.prefix(Int(count))) }
}

/// Copies as much as fits into a C array, and returns the count.
func fill(_ array: inout some BitwiseCopyable, _ source: UnsafeRawBufferPointer) -> UInt16 {
  withUnsafeMutableBytes(of: &array) {
    $0.copyMemory(from: UnsafeRawBufferPointer(rebasing: source.prefix($0.count)))
    return UInt16(min($0.count, source.count))
  }
}
