import CofferModel
import CofferSystem

extension DayKeys {
  /// How surely fading items die on this device. It changes nothing.
  package func findings() -> [Finding] {
    do { return try chainFindings() + [timerFinding()] } catch {
      return [Finding(.fading, .problem, error), timerFinding()]
    }
  }

  private func chainFindings() throws -> [Finding] {
    let chains = try record.load().all.filter { $0.phase == .inUse }
    for chain in chains { _ = try withShelf(of: chain.id, at: chain.home) { try $0.earliest() } }
    var findings = KeystoreKind.allCases.filter(chains.map(\.home.kind).contains).map { kind in
      kind == .tpm
        ? Finding(
          .fading, .ok,
          "Today's key for fading items is in the TPM's own memory, so no old copy of the disk revives them."
        )
        : Finding(
          .fading, .warning,
          "Today's key for fading items is in \(kind.phrase). An old copy of that revives them.",
          advice: Message(
            "Keep \(kind == .file ? "\(record.folder)" : "the keyring") out of backups and snapshots.",
            remedy: .moveKeysIfTPM))
    }
    if let days = chains.compactMap({ $0.jump(to: clock.now) }).max() {
      findings.append(
        Finding(
          .fading, .warning,
          "The clock has jumped \(days) days ahead, so the keys of fading items are being kept.",
          advice: Message(.confirmDate)))
    }
    return findings
  }

  private func timerFinding() -> Finding {
    guard let advice = timerAdvice else {
      return Finding(.fading, .ok, "The timer that destroys the keys of faded items is enabled.")
    }
    return Finding(
      .fading, .warning,
      "No timer destroys the keys of faded items. They last until Coffer next runs, and the device shows when it last did.",
      advice: advice)
  }

  /// What would make the timer run. Nil if it does.
  private var timerAdvice: Message? {
    let timer = FadeTimer(settings, files: files)
    // The folder is systemd's own sign that it runs.
    guard (try? files.exists("/run/systemd/system")) == true, timer.isInstalled else {
      return Message(.scheduleFading)
    }
    return timer.isMasked ? Message(.unmaskTimer) : timer.isEnabled ? nil : Message(.enableTimer)
  }
}
