import CofferSync

/// What is left to send to the automatic remotes, in a form that takes no key. Nil if nothing is.
package struct PackOutbox: VaultRequest {
  package static let policy = Policy.passive

  package init() {}

  package func run(in vault: Vault) throws -> Outbox? { try Outbox(of: vault.local) }
}
