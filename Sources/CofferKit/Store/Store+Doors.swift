import CofferBlocks
import CofferCrypto
import CofferLedger
import CofferSystem

extension Door {
  func ticket(for password: Password) throws -> Ticket {
    let master = try Key<Role.Master>(
      password: password.bytes, secret: secret, salt: header.salt, cost: header.cost)
    return Ticket(door: self, purpose: .password, master: master)
  }
}

extension Store {
  /// The store's headers whose Secret Key is at hand; at least one. This is all of unlocking that
  /// can fail before a password is asked for.
  package func doors(secretKey: SecretKey? = nil) throws -> [Door] {
    let found = try upgradedHeaders()
    let doors = try found.headers.compactMap { header in
      let secrets = try secretKey.map { [$0.secret] } ?? rememberedSecrets(for: header)
      return secrets.first(where: header.belongs).map {
        Door(header: header, secret: $0, isRemembered: secretKey == nil)
      }
    }
    if doors.isEmpty { throw try refusal(of: found.headers, secretKey: secretKey) }
    if doors.contains(where: { !found.lostCopies(of: $0.header).isEmpty }) {
      monitor.notice("One copy of the store's header is damaged. Run 'coffer verify --repair'.")
    }
    return doors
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

  /// Adds the door's Secret Key to the keystore. A key there is never overwritten, so a damaged
  /// one is passed over for the next name.
  func remember(_ door: Door) throws {
    for index in 0..<Self.keysPerHeader {
      let name = Self.keyName(door.header, index)
      _ = try environment.keystore.add(door.secret.bytes, named: name)
      if try environment.keystore.secret(named: name) == door.secret.bytes {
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
      throw CofferError(
        .notFound,
        "There is no store at \(folder). Make one with 'coffer init', bring yours here with 'coffer restore' or 'coffer join', or name another with --store."
      )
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
        "Those words are a Secret Key, but not this store's. Check that they were written down "
          + "for the store at \(folder).")
    }
    if try headers.contains(where: { try !rememberedSecrets(for: $0).isEmpty }) {
      return CofferError(
        .damaged,
        "The store's header does not match the Secret Key on this device, so one of them has been "
          + "altered. Run 'coffer secret-key restore'; if it refuses the words, copy the header "
          + "files back from a backup.")
    }
    return CofferError(
      .locked,
      "This device does not have the store's Secret Key, and a password alone cannot open it. "
        + "Run 'coffer secret-key restore' and give the 12 words.")
  }
}

extension HeaderFiles {
  /// Throws unless there is a header that this version can use, and none of a newer one.
  ///
  /// - Parameter place: As it begins a sentence.
  func requireUsable(of place: String, advice: String) throws {
    for case .newer(let version) in faults.values {
      throw CofferError(
        .failed,
        "\(place) has format \(version), and this Coffer reads up to format \(Header.version). "
          + "Install a newer Coffer.")
    }
    guard headers.isEmpty else { return }
    let problem =
      if faults.values.contains(.costTooLow) {
        "asks for a weaker key derivation than Coffer ever uses, so it has been altered"
      } else if faults.values.contains(.costTooHigh) {
        "asks for an absurdly costly key derivation, so it has been altered"
      } else {
        "is damaged or missing, in both copies"
      }
    throw CofferError(.damaged, "\(place)'s header \(problem). \(advice)")
  }
}
