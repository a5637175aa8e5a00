import CofferSystem

extension Passkey {
  /// What a passkey tells its site of backups: the flags BE and BS of Web Authentication, section
  /// 6.1.3. A site may refuse one whose eligibility is not what it was at registration.
  package enum Backup: String, Codable, Sendable {
    /// Neither flag, as KeePassXC registered passkeys before 2.7.12.
    case ineligible
    /// It may be backed up, and is not.
    case eligible
    /// Both flags, as Coffer and most other programs register them.
    case backedUp = "backed-up"
  }
}

extension Passkey.Backup {
  /// The fields in which KeePass's programs keep the two flags.
  package static let keePassFields = ["KPEX_PASSKEY_FLAG_BE", "KPEX_PASSKEY_FLAG_BS"]

  /// From the values of ``keePassFields``. Nil if there is neither.
  package init?(keePass value: (String) throws -> String?) rethrows {
    let flags = try Self.keePassFields.map { field in
      try value(field).map { ["1", "true"].contains($0.trimmed.lowercased()) }
    }
    switch (flags[0], flags[1]) {
    case (nil, nil): return nil
    // Sites must refuse a passkey that is backed up but not eligible.
    case (false, _), (nil, false): self = .ineligible
    case (true, false): self = .eligible
    default: self = .backedUp
    }
  }

  /// For ``keePassFields``.
  package var keePassValues: [String] {
    [self == .ineligible ? "0" : "1", self == .backedUp ? "1" : "0"]
  }
}
