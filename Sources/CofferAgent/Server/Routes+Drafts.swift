import CofferKit

extension Route {
  /// The requests that keep a form's unsaved text through a lock, and follow what it is about.
  static let ofDrafts = [
    Route(WrapDraftKey.self),
    Route(LocateItems.self),
    Route(RenameItem.self),
    Route(UnwrapDraftKey.self),
  ]
}
