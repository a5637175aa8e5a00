import CofferModel

extension DeviceKeys {
  func findings() -> [Finding] {
    let choice: Choice?
    do { choice = try self.choice() } catch { return [Finding(.keystore, .problem, error)] }
    guard let kind = settings.keystore ?? choice?.kind else {
      let best = bestAvailable()
      let sentence = "No keystore is chosen yet. The first key will go to \(best.phrase)."
      return [best == .file ? weak(sentence) : Finding(.keystore, .ok, sentence)]
    }

    var findings = [health(of: kind)]
    if let choice, choice.kind != kind {
      findings.append(
        Finding(
          .keystore, .warning,
          "COFFER_KEYSTORE asks for \(kind.phrase), which hides the keys in \(choice.kind.phrase).",
          advice: Message("Unset it, or move the keys there.", remedy: kind.moveRemedy)))
    }
    if let choice, let old = choice.leaving.first {
      findings.append(
        Finding(
          .keystore, .warning, "A move was interrupted, and may have left keys in \(old.phrase).",
          advice: Message(choice.kind.moveRemedy)))
    }
    if let better = KeystoreKind.allCases.prefix(while: { $0 != kind }).first(where: isAvailable) {
      findings.append(
        Finding(
          .keystore, .warning, "A better keystore is available: \(better.phrase).",
          advice: Message(better.moveRemedy)))
    }
    return findings
  }

  func lockoutFinding() -> Finding {
    let lockout: TPMLockout
    do {
      lockout = try TPM(tcti: settings.tcti).connect { try $0.lockout() }
    } catch let error as TPMError {
      return Finding(.tpm, .warning, "\(error.cause) A PIN needs one.", advice: error.step)
    } catch {
      return Finding(.tpm, .unknown, error)
    }
    if lockout.isLockedOut {
      return Finding(.tpm, .problem, TPMError.lockedOut(wait: lockout.wait))
    }
    // Either of these undoes a PIN that was set earlier.
    let pins = try? files.secretNames(in: settings.stateFolder.appending("pin"))
    let level: Finding.Level = pins == [] ? .warning : .problem
    if !lockout.hasPassword { return Finding(.tpm, level, PINError.noLockoutPassword) }
    if !lockout.isCounting { return Finding(.tpm, level, PINError.unlimitedGuessing) }

    let sentence =
      "The TPM has a lockout password. It takes \(lockout.limit) wrong PINs (\(lockout.failures) used), then one more every \(Duration.seconds(lockout.secondsToForget).phrase)."
    let guessesInADay = lockout.limit + 86400 / lockout.secondsToForget
    return guessesInADay <= 200
      ? Finding(.tpm, .ok, sentence)
      : Finding(.tpm, .warning, "\(sentence) That is lax.", advice: Message(.limitGuesses))
  }

  /// Reads every secret, since a keystore that answers may still be unable to open them.
  private func health(of kind: KeystoreKind) -> Finding {
    do {
      let keystore = backend(kind)
      try keystore.check()
      for name in try keystore.names() { _ = try keystore.secret(named: name) }
    } catch {
      return Finding(.keystore, .problem, error)
    }
    return switch kind {
    case .tpm:
      Finding(
        .keystore, .ok,
        "Keys are sealed by the TPM, so a copy of the disk cannot open them. Someone who has this whole device and can read its disk can."
      )
    case .secretService:
      Finding(
        .keystore, .ok,
        "Keys are in the desktop keyring, as safe as its password. While it is unlocked, any program of yours can read them."
      )
    case .file: weak("Keys are in plain files.")
    }
  }

  private func weak(_ sentence: String) -> Finding {
    Finding(
      .keystore, .warning,
      "\(sentence) Whoever can read \(settings.stateFolder) needs only your password.",
      advice: "Encrypt that disk, and keep that folder out of backups that hold the store.")
  }

  /// Whether a move there would work. A move takes up a new TPM in place of a lost one.
  private func isAvailable(_ kind: KeystoreKind) -> Bool {
    do {
      try backend(kind).check()
      return true
    } catch {
      return error as? TPMError == .otherTPM
    }
  }
}

extension KeystoreKind {
  fileprivate var moveRemedy: Remedy {
    switch self {
    case .tpm: .moveKeysToTPM
    case .secretService: .moveKeysToKeyring
    case .file: .moveKeysToFiles
    }
  }
}
