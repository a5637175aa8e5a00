import CofferCrypto
import CofferSystem

// A change of keystore, for the secrets and the day keys together.
extension DeviceKeys {
  /// Moves every secret to `target`, from the remembered keystore and from an overriding one, and
  /// returns their names. The chains of ``DayKeys`` go too.
  ///
  /// Each secret is copied and read back, then the new choice is saved, and only then do the old
  /// copies go. If that is interrupted every secret stays readable, and a second run finishes it.
  @discardableResult
  package func move(to target: KeystoreKind) throws -> [String] {
    try changing {
      let choice = try settledChoice()
      let holders = [choice?.kind, settings.keystore] + (choice?.leaving ?? [])
      let sources = KeystoreKind.allCases.filter { $0 != target && holders.contains($0) }
      if choice?.kind == target {
        try backend(target).check()
      } else {
        try backend(target).rebind()
      }

      let secrets = try sources.flatMap { source in
        try backend(source).names().map { (source: source, name: $0) }
      }
      for (source, name) in secrets { try copy(name, from: source, to: target) }
      // A run that was killed may have done steps, skipped now, that are not yet on the disk.
      _ = try files.syncVolume(of: folder)
      try remember(Choice(kind: target, leaving: sources))
      for (source, name) in secrets { try backend(source).remove(named: name) }
      try dayKeys.move(to: target)
      _ = try files.syncVolume(of: folder)
      try remember(Choice(kind: target))
      return Set(secrets.map(\.name)).sorted()
    }
  }

  /// Uses `target` from now on, copying nothing: the way on from a keystore that is gone for good.
  ///
  /// `target` may be the present kind, as after a TPM was replaced. Nothing is destroyed: should
  /// the old TPM come back, switching to it finds its secrets again.
  package func switchWithoutCopying(to target: KeystoreKind) throws {
    try changing {
      try backend(target).rebind()
      try remember(Choice(kind: target))
      try dayKeys.setAsideUnreachable()
    }
  }

  private func copy(_ name: String, from source: KeystoreKind, to target: KeystoreKind) throws {
    guard let secret = try backend(source).secret(named: name), secret.count > 0 else {
      throw KeystoreError.badCopy(name: name, source)
    }
    let isNew = try backend(target).add(secret, named: name)
    guard try backend(target).secret(named: name) == secret else {
      throw isNew
        ? KeystoreError.badCopy(name: name, target) : .conflict(name: name, source, target)
    }
  }

  private var dayKeys: DayKeys { DayKeys(settings, files: files, clock: SystemClock()) }
}
