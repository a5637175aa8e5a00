/// Forgets every converted preview with its key, and stops the conversions under way.
package struct DropPreviews: VaultRequest, WireRequest {
  package static let name = "media.drop-previews"
  package static let policy = Policy.use

  package init() {}

  package func run(in vault: Vault) throws {
    vault.state.previews.drop { _ in true }
  }
}
