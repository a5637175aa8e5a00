import CofferSystem

extension DayKeys {
  private static let timer = "coffer-fade.timer"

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
          "Today's key for fading items is in the TPM's own memory, so no old copy of the disk "
            + "revives them.")
        : Finding(
          .fading, .warning,
          "Today's key for fading items is in \(kind.phrase). An old copy of that revives them.",
          advice: "Keep \(kind == .file ? "\(record.folder)" : "the keyring") out of backups and "
            + "snapshots, or run 'coffer keystore move tpm'.")
    }
    if let days = chains.compactMap({ $0.jump(to: clock.now) }).max() {
      findings.append(
        Finding(
          .fading, .warning,
          "The clock has jumped \(days) days ahead, so the keys of fading items are being kept.",
          advice: "If the clock is right, run 'coffer fade'."))
    }
    return findings
  }

  private func timerFinding() -> Finding {
    let isEnabled = settings.unitFolders.contains { folder in
      let link = folder.appending("timers.target.wants").appending(Self.timer)
      return (try? files.status(of: link, followingLinks: true)) != nil
    }
    return isEnabled
      ? Finding(.fading, .ok, "The timer that destroys the keys of faded items is enabled.")
      : Finding(
        .fading, .warning,
        "The timer that destroys the keys of faded items is not enabled, so they last until "
          + "Coffer next runs.",
        advice: "Run 'systemctl --user enable --now \(Self.timer)'.")
  }
}
