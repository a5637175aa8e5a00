internal import CTSS

/// An open line to a TPM. It owns the handles that are made through it, and reads status codes.
final class TPMConnection {
  let tss: CofferTSS
  private(set) var context: OpaquePointer?
  private var transport: OpaquePointer?
  private var handles: [ESYS_TR] = []
  private let tcti: String

  /// The TPM has no room for another object or session.
  private struct Full: Error { let failure: TPMError }

  /// - Parameter isAlone: Whether there is no resource manager and no other Coffer process is at
  ///   work. Then what fills the TPM was left by a killed process, and `body` may run again
  ///   after that has been flushed.
  static func with<Result>(_ tcti: String, isAlone: Bool, _ body: (TPMConnection) throws -> Result)
    throws -> Result
  {
    guard let tss = coffer_tss_load()?.pointee else { throw TPMError.notInstalled }
    coffer_tss_begin_wiping()
    defer { coffer_tss_end_wiping() }
    let connection = TPMConnection(tss, tcti: tcti)
    defer { connection.close() }
    do {
      try connection.open()
      do {
        return try body(connection)
      } catch is Full where isAlone {
        try connection.flushEverything()
        return try body(connection)
      }
    } catch let full as Full {
      throw full.failure
    }
  }

  private init(_ tss: CofferTSS, tcti: String) {
    self.tss = tss
    self.tcti = tcti
  }

  private func open() throws {
    guard tss.Tss2_TctiLdr_Initialize(tcti, &transport) == 0 else {
      throw TPMError.unreachable(tcti: tcti)
    }
    try check("start-up", tss.Esys_Initialize(&context, transport, nil))
  }

  private func close() {
    flushOwn()
    if context != nil { tss.Esys_Finalize(&context) }
    if transport != nil { tss.Tss2_TctiLdr_Finalize(&transport) }
  }

  // MARK: Commands

  func check(_ command: String, _ code: TSS2_RC) throws {
    let failure = TPMError.failed(command: command, code: code)
    let isFromTransport = code >> 16 == 10
    switch code {
    case 0: return
    case coffer_rc_object_memory, coffer_rc_session_memory: throw Full(failure: failure)
    case coffer_rc_lockout: throw TPMError.lockedOut(wait: try? lockout().wait)
    default: throw isFromTransport ? TPMError.unreachable(tcti: tcti) : failure
    }
  }

  /// Runs a command that makes a handle. The handle is flushed when the connection closes.
  func makeHandle(_ command: String, _ call: (inout ESYS_TR) throws -> TSS2_RC) throws -> ESYS_TR {
    var handle = noHandle
    try check(command, try call(&handle))
    handles.append(handle)
    return handle
  }

  /// Runs a command that allocates its answer, and returns a copy of that.
  func fetch<Answer>(
    _ command: String, _ call: (inout UnsafeMutablePointer<Answer>?) throws -> TSS2_RC
  ) throws -> Answer {
    var answer: UnsafeMutablePointer<Answer>?
    try check(command, try call(&answer))
    defer { tss.Esys_Free(answer) }
    guard let answer else { throw TPMError.failed(command: command, code: 0) }
    return answer.pointee
  }

  func flush(_ handle: ESYS_TR) {
    handles.removeAll { $0 == handle }
    // This fails only if the TPM has gone. Then a resource manager, or the next run, clears up.
    _ = tss.Esys_FlushContext(context, handle)
  }

  private func flushOwn() { handles.reversed().forEach(flush) }

  private func flushEverything() throws {
    flushOwn()
    for first in [coffer_first_object, coffer_first_session] {
      for raw in try handles(from: first) {
        var handle = noHandle
        if tss.Esys_TR_FromTPMPublic(context, raw, noHandle, noHandle, noHandle, &handle) == 0 {
          flush(handle)
        }
      }
    }
  }

  // MARK: Facts

  /// Up to 64 of the handles in use that are of the same kind as `first`, from that one on.
  func handles(from first: TPM2_HANDLE) throws -> [TPM2_HANDLE] {
    let list = try capability(TPM2_CAP_HANDLES, from: first, count: 64).handles
    return withUnsafeBytes(of: list.handle) {
      Array($0.bindMemory(to: TPM2_HANDLE.self).prefix(Int(list.count)))
    }
  }

  func lockout() throws -> TPMLockout {
    TPMLockout(
      hasPassword: try property(coffer_pt_permanent) & TPMA_PERMANENT_LOCKOUTAUTHSET != 0,
      failures: Int(try property(coffer_pt_lockout_counter)),
      limit: Int(try property(coffer_pt_max_auth_fail)),
      secondsToForget: Int(try property(coffer_pt_lockout_interval)))
  }

  private func property(_ tag: TPM2_PT) throws -> UInt32 {
    let list = try capability(TPM2_CAP_TPM_PROPERTIES, from: tag, count: 1).tpmProperties
    guard list.count == 1, list.tpmProperty.0.property == tag else {
      throw TPMError.failed(command: "GetCapability", code: 0)
    }
    return list.tpmProperty.0.value
  }

  private func capability(_ kind: TPM2_CAP, from first: UInt32, count: UInt32) throws
    -> TPMU_CAPABILITIES
  {
    let answer: TPMS_CAPABILITY_DATA = try fetch("GetCapability") {
      tss.Esys_GetCapability(context, noHandle, noHandle, noHandle, kind, first, count, nil, &$0)
    }
    return answer.data
  }
}

let noHandle = ESYS_TR(ESYS_TR_NONE)
