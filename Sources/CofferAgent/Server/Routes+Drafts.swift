import CofferKit

extension Route {
  /// The requests that keep a form's unsaved text through a lock.
  static let ofDrafts = [
    Route(WrapDraftKey.self),
    Route(UnwrapDraftKey.self),
  ]
}
