internal import CTSS
import CofferCrypto

/// Secrets in a TPM's non-volatile memory. They cross the bus encrypted, and a lockout does not
/// block them.
///
/// Each is found by a label of 32 bytes, which stands where an index has its policy digest. No
/// policy hashes to a label, and other programs' indices are never mistaken for Coffer's.
struct TPMMemory {
  /// The indices that the TCG's registry of handles leaves to the TPM's owner.
  private static let ownersRange: ClosedRange<TPM2_HANDLE> = 0x0180_0000...0x01bf_ffff

  let session: TPMSession

  private var connection: TPMConnection { session.connection }
  private var tss: CofferTSS { connection.tss }
  private var context: OpaquePointer? { connection.context }

  func labels() throws -> [[UInt8]] { try indices().map(\.label) }

  /// Nil if there is none, or if it was never written.
  func secret(labelled label: [UInt8], authorization: SecretBytes) throws -> SecretBytes? {
    guard let index = try indices().first(where: { $0.label == label && $0.isWritten }) else {
      return nil
    }
    try session.authorize(index.handle, with: authorization)
    var output: UnsafeMutablePointer<TPM2B_MAX_NV_BUFFER>?
    let code = tss.Esys_NV_Read(
      context, index.handle, index.handle, session.handle, noHandle, noHandle, index.size, 0,
      &output)
    try connection.check("NV_Read", code)
    guard let output else { throw TPMError.failed(command: "NV_Read", code: code) }
    defer {
      wipe(&output.pointee)
      tss.Esys_Free(output)
    }
    let count = Int(output.pointee.size)
    return withUnsafeBytes(of: &output.pointee.buffer) { SecretBytes(copying: $0.prefix(count)) }
  }

  func add(_ secret: SecretBytes, labelled label: [UInt8], authorization: SecretBytes) throws {
    var (proof, data) = (TPM2B_AUTH(), TPM2B_MAX_NV_BUFFER())
    defer {
      wipe(&proof)
      wipe(&data)
    }
    proof.size = authorization.withUnsafeBytes { fill(&proof.buffer, $0) }
    data.size = secret.withUnsafeBytes { fill(&data.buffer, $0) }

    let taken = try handles()
    var number: TPM2_HANDLE
    repeat { number = .random(in: Self.ownersRange) } while taken.contains(number)
    var index = noHandle
    let code = tss.Esys_NV_DefineSpace(
      context, ESYS_TR(ESYS_TR_RH_OWNER), session.handle, noHandle, noHandle, &proof,
      [.secret(at: number, label: label, size: data.size)], &index)
    if code == coffer_rc_nv_space { throw TPMError.memoryFull }
    try connection.check("NV_DefineSpace", code)
    try session.authorize(index, with: authorization)
    try connection.check(
      "NV_Write",
      tss.Esys_NV_Write(context, index, index, session.handle, noHandle, noHandle, &data, 0))
  }

  func remove(labelled label: [UInt8]) throws {
    for index in try indices() where index.label == label {
      try connection.check(
        "NV_UndefineSpace",
        tss.Esys_NV_UndefineSpace(
          context, ESYS_TR(ESYS_TR_RH_OWNER), index.handle, session.handle, noHandle, noHandle))
    }
  }

  private func indices() throws
    -> [(handle: ESYS_TR, label: [UInt8], size: UInt16, isWritten: Bool)]
  {
    try handles().map { number in
      var handle = noHandle
      try connection.check(
        "NV_ReadPublic",
        tss.Esys_TR_FromTPMPublic(context, number, noHandle, noHandle, noHandle, &handle))
      let found: TPM2B_NV_PUBLIC = try connection.fetch("NV_ReadPublic") {
        tss.Esys_NV_ReadPublic(context, handle, noHandle, noHandle, noHandle, &$0, nil)
      }
      let area = found.nvPublic
      return (
        handle, bytes(of: area.authPolicy.buffer, count: area.authPolicy.size), area.dataSize,
        area.attributes & TPMA_NV_WRITTEN != 0
      )
    }
  }

  private func handles() throws -> [TPM2_HANDLE] {
    var all: [TPM2_HANDLE] = []
    while true {
      let first = all.last.map { $0 + 1 } ?? Self.ownersRange.lowerBound
      let more = try connection.handles(from: first).filter {
        $0 >= first && Self.ownersRange.contains($0)
      }
      if more.isEmpty { return all }
      all += more
    }
  }
}
