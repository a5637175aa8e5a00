import CofferKit

extension Route {
  /// The requests that find items by what a person types, and that put many in order.
  static let ofTidying = [
    Route(ResolveName.self),
    Route(CompletePath.self),
    Route(ListTags.self),
    Route(EditItems.self),
    Route(MergeItems.self),
    Route(UndoImport.self),
  ]
}
