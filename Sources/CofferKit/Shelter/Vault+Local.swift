import CofferCatalog
import CofferCrypto
import CofferLedger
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
        shelter.fade = Fade(
          chain: try store.dayKeys.key(fadingAt: deadline).chain, deadline: deadline)
      }
      if shelter.side == .local { try makeLocalLedger() }
      return shelter
    }
  }

  /// Ends the warning about the local ledgers of other devices, and returns how many there were.
  /// Their blocks stay, and the same call on such a device takes its ledger up again.
  package func forgetOtherDevices() throws -> Int {
    try translatingErrors {
      try requireKeystore()
      let local = try catalog.localStorage()
      defer { catalog.forget() }
      return try write { transaction in
        let (before, mark) = (transaction.snapshot.shared.devices, local?.keyring.mark)
        let hasOwn = try local?.findRoots().isEmpty == false || before.contains { $0 == mark }
        try transaction.setDevices(hasOwn ? [mark].compactMap(\.self) : [])
        return before.count { $0 != mark }
      }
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

  private func makeLocalLedger() throws {
    guard try read({ $0.ledger(.local) == nil }) else { return }
    try requireKeystore()
    try store.prepareDevice()
    guard let local = try catalog.localStorage() else { throw Malformed() }
    try write { try $0.addLocalLedger(in: local) }
  }
}
