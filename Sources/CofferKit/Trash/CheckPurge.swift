import CofferCatalog

/// Throws what purging some paths would, so that nobody is asked to confirm it in vain.
package struct CheckPurge: VaultRequest, WireRequest {
  package static let name = "trash.check-purge"
  package static let policy = Policy.use

  private let paths: [ItemPath]
  private let recursively: Bool

  package init(of paths: [ItemPath], recursively: Bool) {
    (self.paths, self.recursively) = (paths, recursively)
  }

  package func run(in vault: Vault) throws {
    let going = try vault.catalog.read {
      try Removable(
        paths, in: $0, recursively: recursively, purging: true, isProven: vault.isProven)
    }
    try going.requireProof(vault.assurance)
    for path in going.lockedFolders {
      vault.monitor.tell("'\(path)' is a locked folder. All that it holds would be erased.")
    }
  }
}
