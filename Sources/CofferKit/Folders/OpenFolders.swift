import CofferCatalog
import CofferSystem

/// Opens every folder that a password opens, for the one who asks alone.
package struct OpenFolders: KeyRequest {
  package typealias Reply = Void

  package static let name = "folder.open-all"
  package static let policy = Policy.use
  package static let isForEveryone = false

  @HandedOver private var password: Password

  package init(with password: Password) { self.password = password }

  package func run(in vault: Vault) throws -> Vault {
    let folders = FolderKeys(vault: vault)
    let wraps = try vault.catalog.read { try $0.wrapsInUse() }
    guard !wraps.isEmpty else { return vault }
    return try folders.apart(with: folders.open(wraps, with: password))
  }
}
