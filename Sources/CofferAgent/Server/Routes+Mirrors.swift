import CofferKit

extension Route {
  /// Adding a mirror, and whatever concerns its password, takes the vault's password, and is not here.
  static let ofMirrors = [
    Route(ListMirrors.self),
    Route(SyncMirrors.self),
    Route(StopWaiting.self),
    Route(RemoveMirror.self),
    Route(ListSeen.self),
    Route(HasOutsideAccess.self),
  ]
}
