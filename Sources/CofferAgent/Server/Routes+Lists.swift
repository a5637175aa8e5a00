import CofferKit

extension Route {
  /// The requests behind the app's lists.
  static let ofLists = [
    Route(ListPage.self),
    Route(CountItems.self),
    Route(ListCodes.self),
    Route(ListFolders.self),
    Route(GetStamp.self),
  ]
}
