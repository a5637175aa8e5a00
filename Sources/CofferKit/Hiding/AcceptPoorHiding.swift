/// Lets the one who asks store more in a discreet vault than its room hides well.
package struct AcceptPoorHiding: KeyRequest {
  package typealias Reply = Void

  package static let name = "room.accept-poor"
  package static let policy = Policy.use
  package static let isForEveryone = false

  package init() {}

  package func run(in vault: Vault) -> Vault {
    var accepting = vault
    accepting.acceptsPoorHiding = true
    return accepting
  }
}
