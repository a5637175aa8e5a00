import CofferKit

extension Route {
  /// The requests that bring in a Takeout, and apply sidecars.
  static let ofSidecars = [
    Route(ImportTakeout.self),
    Route(ImportTakeoutPart.self),
    Route(FinishUploads.self),
    Route(ApplySidecars.self),
  ]
}
