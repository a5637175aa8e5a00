import CofferCrypto
import CofferDevice
import CofferSystem

/// The local ledger, which holds the device-only and the fading items.
extension Vault {
  /// The shelter that `keeping` asks for, with the local ledger made if it needs one.
  func shelter(for keeping: Keeping) throws -> Shelter {
    try translatingErrors {
      var shelter = Shelter(side: keeping == .usual ? .shared : .local)
      if case .fading(let deadline) = keeping {
        guard deadline > now else {
          throw CofferError(.invalid, "That time has passed already. Give one in the future.")
        }
        shelter.fade = Shelter.Fade(
          chain: try store.dayKeys.key(fadingAt: deadline).chain, deadline: deadline)
      }
      if shelter.side == .local { try makeLocalLedger() }
      return shelter
    }
  }

  /// Makes an item device-only or fading, or like any other again. It gets a new id, and when it
  /// leaves the shared ledger, loses its history.
  package func keep(_ path: ItemPath, _ keeping: Keeping) throws -> Item {
    _ = try read { try $0.item(path) }
    var shelter = try shelter(for: keeping)
    return try write(transplanting: { catalog, copies in
      var entry = try catalog.item(path)
      let before = catalog.tree.shelter(of: entry.id)
      shelter.lock = before.lock
      if before.keeping != keeping {
        entry = try catalog.transplant(
          entry, to: shelter, parent: catalog.tree.parent(of: entry), title: entry.title, copies,
          at: now)
      }
      return try describe(entry, in: catalog.tree)
    })
  }

  /// Ends the warning about the local ledgers of other devices, and returns how many there were.
  /// Their blocks stay, and the same call on such a device takes its ledger up again.
  package func forgetOtherDevices() throws -> Int {
    try translatingErrors {
      try requireKeystore()
      let local = try localStorage()
      defer { state.catalog.withLock { $0 = nil } }
      return try write { catalog in
        let (before, mark) = (catalog.shared.devices, local?.keyring.mark)
        let hasOwn = try local?.findRoots().isEmpty == false || before.contains { $0 == mark }
        catalog.shared.devices = hasOwn ? [mark].compactMap(\.self) : []
        if catalog.shared.devices != before { catalog.shared.isChanged = true }
        return before.count { $0 != mark }
      }
    }
  }

  /// Reads this device's local ledger, if the shared one says that there is one.
  func loadLocalLedger(into catalog: inout Catalog) {
    let devices = catalog.shared.devices
    guard !devices.isEmpty else { return }
    do {
      let local = try door.isRemembered ? localStorage() : nil
      if let local, devices.contains(local.keyring.mark) {
        do { catalog.local = try Ledger(reading: local) } catch let error as CofferError
          where error.kind == .damaged
        {
          catalog.absence = CofferError(
            .damaged,
            "The list of device-only and fading items is damaged. \(CofferError.verifyAdvice)")
          return
        }
      }
      guard devices.count > (catalog.local == nil ? 0 : 1) else { return }
      catalog.absence = CofferError(
        .locked,
        "Some device-only or fading items cannot be seen without the key of the device that made them. "
          + "If that is gone for good, run 'coffer vault forget-devices'."
      )
    } catch {
      catalog.absence = CofferError(
        .locked, "Device-only and fading items cannot be seen now. \(error)")
    }
  }

  /// Where the local ledger is, if this device has a key.
  func localStorage() throws -> Storage? {
    try state.local.withLock { known in
      if known == nil, let key = try store.deviceKey() {
        known = Storage(
          heap: heap, keyring: storage.keyring.bound(to: key), cipher: store.environment.cipher)
      }
      return known
    }
  }

  private func requireKeystore() throws {
    guard door.isRemembered else {
      throw CofferError(
        .locked,
        "That needs this device's keystore, which --words-file leaves alone. Run 'coffer secret-key restore' first."
      )
    }
  }

  /// The local root is durable before the shared one says that it is there.
  private func makeLocalLedger() throws {
    guard try read({ $0.local == nil }) else { return }
    try requireKeystore()
    try store.prepareDevice()
    guard let local = try localStorage() else { throw Malformed() }
    try write { catalog in
      guard catalog.local == nil else { return }
      if catalog.shared.devices.contains(local.keyring.mark), let absence = catalog.absence {
        throw absence
      }
      // A crash may have left the root of an earlier try.
      var ledger = (try? Ledger(reading: local)) ?? Ledger(in: local)
      _ = try ledger.commit()
      catalog.local = ledger
      catalog.shared.devices.append(local.keyring.mark)
      catalog.shared.isChanged = true
      try catalog.show(at: now)
    }
  }
}

extension Store {
  private static let deviceKeyName = "device-key"

  var dayKeys: DayKeys { DayKeys(environment.device, files: files, clock: environment.clock) }

  /// Makes this device's key and its chain of day keys, if it lacks them. Every device gets them
  /// with its first store, so having them says nothing of any vault.
  func prepareDevice() throws {
    if try deviceKey() == nil {
      _ = try environment.keystore.add(.random(count: 32), named: Self.deviceKeyName)
    }
    try dayKeys.prepare()
  }

  func deviceKey() throws -> SecretBytes? {
    try environment.keystore.secret(named: Self.deviceKeyName)
  }
}
