import CofferDevice

extension Store {
  /// The browsers that this device has paired with the store, whichever vault is open.
  package var pairings: Pairings {
    get throws {
      try translatingErrors {
        Pairings(
          store: try soundHeaders().headers.map(\.id).min() ?? "",
          stateFolder: environment.stateFolder, files: files)
      }
    }
  }
}
