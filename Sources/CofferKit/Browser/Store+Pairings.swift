import CofferBlocks
import CofferDevice

extension Store {
  /// The browsers that this device has paired with the store, whichever vault is open.
  package var pairings: Pairings {
    get throws {
      try translatingErrors {
        // The store's first header stays whatever words it is given.
        let first = try soundHeaders().headers.filter {
          try !FormerKeys.exist(for: $0, in: folder, files: files)
        }
        return Pairings(
          store: first.map(\.id).min() ?? "", stateFolder: environment.stateFolder, files: files)
      }
    }
  }
}
