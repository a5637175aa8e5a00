import CofferBlocks
import CofferCrypto
import CofferLedger

extension Store {
  /// The store's headers whose Secret Key is at hand; at least one. This is all of unlocking that
  /// can fail before a password is asked for.
  package func keyedHeaders(secretKey: SecretKey? = nil) throws -> [KeyedHeader] {
    let found = try upgradedHeaders()
    let keyedHeaders = try found.headers.compactMap { header in
      let secrets = try secretKey.map { [$0.secret] } ?? rememberedSecrets(for: header)
      return secrets.first(where: header.belongs).map {
        KeyedHeader(header: header, secret: $0, isRemembered: secretKey == nil)
      }
    }
    if keyedHeaders.isEmpty { throw try refusal(of: found.headers, secretKey: secretKey) }
    if keyedHeaders.contains(where: { !found.lostCopies(of: $0.header).isEmpty }) {
      monitor.tell(Message("One copy of the store's header is damaged.", remedy: .repair))
    }
    return keyedHeaders
  }

  /// Throws unless there is a store here whose header can be read.
  package func requireExisting() throws { _ = try translatingErrors(soundHeaders) }

  func readHeaders() throws -> HeaderFiles {
    func read() throws -> HeaderFiles {
      try HeaderFiles(in: folder, files: files, isCostlyEnough: environment.isCostlyEnough)
    }
    // Another process may have upgraded the store between the listing and the reading.
    let found = try read()
    return found.faults.isEmpty ? found : try read()
  }

  /// Adds a header's Secret Key to the keystore. A key there is never overwritten, so a damaged
  /// one is passed over for the next name.
  func remember(_ keyed: KeyedHeader) throws {
    for index in 0..<Self.keysPerHeader {
      let name = Self.keyName(keyed.header, index)
      _ = try environment.keystore.add(keyed.secret.bytes, named: name)
      if try environment.keystore.secret(named: name) == keyed.secret.bytes {
        return try prepareDevice()
      }
    }
    throw CofferError(
      .failed,
      "This device's keystore does not keep what it is given. Check \(environment.stateFolder).")
  }

  private static let keysPerHeader = 8

  private static func keyName(_ header: Header, _ index: Int) -> String {
    "secret-key-\(header.id)" + (index == 0 ? "" : "-\(index)")
  }

  /// What the keystore has under this header's names, up to the first that fits.
  func rememberedSecrets(for header: Header) throws -> [StoreSecret] {
    var secrets: [StoreSecret] = []
    for index in 0..<Self.keysPerHeader where secrets.last.map(header.belongs) != true {
      guard let bytes = try environment.keystore.secret(named: Self.keyName(header, index)) else {
        break
      }
      if let secret = StoreSecret(bytes) { secrets.append(secret) }
    }
    return secrets
  }

  package var awaitsUpgrade: Bool {
    (try? readHeaders()).map { $0.headers.contains(where: $0.isOld) } ?? false
  }

  /// Puts a store of format 1 in the present format, if it can be written to. That takes no
  /// password: were it to wait for a vault, a new header beside an old vault would prove another.
  func upgradedHeaders() throws -> HeaderFiles {
    let found = try soundHeaders()
    let old = found.headers.filter(found.isOld)
    guard let heap = old.first.map({ heap($0.geometry) }) else { return found }
    try? heap.writing(monitor) { _ in
      defer { heap.resetTimes() }
      for header in old {
        try reserve(header).fill()
        try header.upgrade(in: folder, files: files)
      }
    }
    return try soundHeaders()
  }

  func soundHeaders() throws -> HeaderFiles {
    let hasBlocks = try files.exists(folder.appending(Heap.folderName))
    let isFolder = try files.status(of: folder, followingLinks: true)?.kind == .folder
    guard isFolder, case let found = try readHeaders(), !found.isEmpty || hasBlocks,
      try !(found.isEmpty && files.exists(unfinishedMark))
    else {
      throw CofferError(.notFound, "There is no store at \(folder).", remedy: .makeOrFindStore)
    }
    let advice = "Copy it back from a backup."
    try found.requireUsable(of: "The store", advice: advice)
    guard hasBlocks else {
      throw CofferError(.damaged, "The store's '\(Heap.folderName)' folder is missing. \(advice)")
    }
    return found
  }

  private func refusal(of headers: [Header], secretKey: SecretKey?) throws -> CofferError {
    if secretKey != nil {
      return CofferError(
        .wrongPassword,
        "Those words are a Secret Key, but not this store's. Check that they were written down for the store at \(folder)."
      )
    }
    if try headers.contains(where: { try !rememberedSecrets(for: $0).isEmpty }) {
      return CofferError(
        .damaged,
        "The store's header does not match the Secret Key on this device, so one of them has been altered.",
        remedy: .restoreSecretKeyOrHeader)
    }
    return CofferError(
      .locked,
      "This device does not have the store's Secret Key, and a password alone cannot open it.",
      remedy: .restoreSecretKey)
  }
}
