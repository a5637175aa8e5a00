// The keys of an archive that opens as its vault does. `docs/format.md` has them under "Archives".

extension Key where Purpose == Role.Vault {
  /// The key of one archive. So a vault opens every archive that it has written, with no password.
  package func archive(salt: [UInt8]) -> Key<Role.Archive> {
    derive("archive-vault-v1", salt: salt)
  }
}

extension Key where Purpose == Role.Master {
  /// Stands for a password as 256 random bits stand for a recovery phrase.
  package var archives: Key<Role.Agreement> { derive("vault-archives-v1") }
}

extension RecoveryKey {
  /// The pair of a password. Its public half writes archives for that password, and opens none.
  package init(_ seed: Key<Role.Agreement>) throws { try self.init(entropy: seed.bytes) }
}

extension StoreSecret {
  /// Seals the store's header in one archive, which without it shows nothing of whose it is.
  package func archiveHeaderKey(salt: [UInt8]) -> Key<Role.Sealing> {
    Key<Role.Master>(bytes: bytes).derive("archive-header-v1", salt: salt)
  }
}
