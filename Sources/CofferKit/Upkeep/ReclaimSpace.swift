/// Takes the next steps in giving back the space of purged files, and of blocks that are part-filled.
package struct ReclaimSpace: VaultRequest {
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws { try Reclaimer.run(in: vault) }
}
