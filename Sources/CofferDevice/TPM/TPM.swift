import CofferSystem

/// A TPM, named by its TCTI. It holds no connection between uses.
struct TPM {
  let tcti: String?

  /// Lends `body` a connection, and afterwards leaves nothing behind in the TPM or in memory.
  func connect<Result>(_ body: (TPMConnection) throws -> Result) throws -> Result {
    guard let tcti else { throw TPMError.unreachable(tcti: nil) }
    // Given no name before the colon, tss2 would search for a TPM, on network ports too.
    guard let first = tcti.utf8.first, first != UInt8(ascii: ":"), !tcti.utf8.contains(0) else {
      throw TPMError.badTCTI(tcti)
    }
    if tcti.hasPrefix("device:/dev/tpmrm") || tcti.hasPrefix("tabrmd") {
      return try TPMConnection.with(tcti, isAlone: false, body)
    }
    // With no resource manager, all programs share room for about three objects. So Coffer's
    // processes take turns, by a lock that they all find whatever their state folders are.
    let (files, folder) = (DiskFiles(), Self.folder(of: tcti))
    guard (try? files.exists(folder)) == true else { throw TPMError.unreachable(tcti: tcti) }
    return try files.holding(folder) { try TPMConnection.with(tcti, isAlone: true, body) }
  }

  /// Lends `body` an encrypted session. With `name`, any other TPM is refused before that starts.
  func withSession<Result>(expecting name: PrimaryName?, _ body: (TPMSession) throws -> Result)
    throws -> Result
  {
    try connect { try body(TPMSession($0, expecting: name)) }
  }

  /// The folder of the TPM's socket, or else that of the devices.
  private static func folder(of tcti: String) -> FilePath {
    let options = tcti.drop { $0 != ":" }.dropFirst().split(separator: ",")
    let socket = options.first { $0.hasPrefix("path=") }?.dropFirst("path=".count)
    return socket.map { FilePath(String($0)).parent } ?? "/dev"
  }
}
