import CofferBlocks
import CofferCrypto
import CofferDevice
import CofferLedger

extension Store {
  /// The store's headers whose Secret Key is at hand; at least one. This is all of unlocking that
  /// can fail before a password is asked for. It may take a touch of a security key.
  package func keyedHeaders(secretKey: SecretKey? = nil) throws -> [KeyedHeader] {
    let found = try upgradedHeaders()
    let keyedHeaders =
      try secretKey.map { given in
        found.headers.filter { $0.belongs(to: given.secret) }
          .map { KeyedHeader(header: $0, secret: given.secret, isRemembered: false) }
      } ?? rememberedHeaders(among: found.headers)
    if keyedHeaders.isEmpty { throw try refusal(of: found.headers, secretKey: secretKey) }
    if keyedHeaders.contains(where: { !found.lostCopies(of: $0.header).isEmpty }) {
      monitor.tell(Message("One copy of the store's header is damaged.", remedy: .repair))
    }
    return try sort(keyedHeaders).present
  }

  /// Throws if ``keyedHeaders(secretKey:)`` would for want of a Secret Key. It takes no touch.
  package func requireSecretKey() throws {
    try translatingErrors {
      let headers = try upgradedHeaders().headers
      guard try headers.contains(where: secretKeys.knows) else {
        throw try refusal(of: headers, secretKey: nil)
      }
    }
  }

  /// The security keys behind which this device keeps the store's Secret Key. It takes no touch.
  package func securityKeys() throws -> [SecurityKey] {
    try translatingErrors { try securityKeys(of: soundHeaders().headers) }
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

  /// Has this device remember a header's Secret Key. If that, or another of this store's, is behind
  /// security keys, it goes behind them and not to the keystore.
  package func remember(_ keyed: KeyedHeader) throws {
    if try secretKeys.add(keyed, behind: securityKeys(of: readHeaders().headers)) {
      monitor.tell(
        Message(
          "This device keeps the Secret Key behind a security key, so a touch is still needed.",
          remedy: .removeLostSecurityKey))
    }
    try prepareDevice()
  }

  /// Has this device remember a new Secret Key as it does the `old` one: behind the same security
  /// keys, none of which need be at hand, or else in the keystore.
  package func remember(_ new: KeyedHeader, like old: KeyedHeader) throws {
    _ = try secretKeys.add(new, behind: secretKeys.sealed.sealed(old.secret)?.keys ?? [])
    try prepareDevice()
  }

  /// Removes a header's Secret Key from this device, wherever it is kept.
  package func forget(_ keyed: KeyedHeader) throws { try secretKeys.remove(keyed) }

  /// Those whose Secret Key this device has. It may take a touch.
  func rememberedHeaders(among headers: [Header]) throws -> [KeyedHeader] {
    try zip(headers, secretKeys.secrets(for: headers)).compactMap { header, secrets in
      secrets.first(where: header.belongs).map { KeyedHeader(header: header, secret: $0) }
    }
  }

  /// What this device has for a header, whether or not it fits. It may take a touch.
  func rememberedSecrets(for header: Header) throws -> [StoreSecret] {
    try secretKeys.secrets(for: header)
  }

  var secretKeys: RememberedSecretKeys { RememberedSecretKeys(environment, monitor) }

  private func securityKeys(of headers: [Header]) throws -> [SecurityKey] {
    try headers.compactMap { try secretKeys.sealed.sealed(forStore: $0.id) }.flatMap(\.keys)
      .reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  package var awaitsUpgrade: Bool {
    (try? readHeaders()).map { $0.headers.contains(where: $0.isOld) } ?? false
  }

  /// Puts a store of format 1 in the present format, if it can be written to. That takes no
  /// password: were it to wait for a vault, a new header beside an old vault would prove another.
  func upgradedHeaders() throws -> HeaderFiles {
    let found = try soundHeaders()
    let old = found.headers.filter(found.isOld)
    let heap = heap(found.headers[0].geometry)
    let going = old.flatMap { $0.copies(inFormat: 1) }.map { folder.appending($0.name) }
    var occupied =
      old.isEmpty || environment.roomCount == 0 ? [] : heap.occupyFreeInodes(keeping: going)
    defer { withExtendedLifetime(occupied) {} }
    // Only once the first release refuses the store, as that would miss the blocks that move.
    defer { if old.isEmpty || !awaitsUpgrade { finishRoom(in: heap) } }
    guard !old.isEmpty else { return found }
    try? heap.writing(monitor) { _ in
      defer { heap.resetTimes() }
      // No device remembers a Secret Key for the header of a remote.
      if environment.roomCount > 0, (try? old.contains(where: secretKeys.knows)) == true {
        // They lie among the blocks, in inodes that tell how many there were at the last use.
        occupied += (try? dayKeys.renewFiles()) ?? []
        try heap.room.makeFolders()
      }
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
    if try !securityKeys(of: headers).isEmpty
      || headers.contains(where: { try !rememberedSecrets(for: $0).isEmpty })
    {
      return CofferError(
        .damaged,
        "The store's header does not match the Secret Key on this device, so one of them has been altered.",
        remedy: .restoreSecretKeyOrHeader)
    }
    do { try secretKeys.sealed.requireSound() } catch let error as KeystoreError {
      return CofferError(
        .locked, "\(error.cause) It may have kept this store's Secret Key for a security key.",
        remedy: .useWords
      ).adding(remedy: .addSecurityKeyAgain)
    }
    return CofferError(
      .locked,
      "This device does not have the store's Secret Key, and a password alone cannot open it.",
      remedy: .restoreSecretKey)
  }
}
