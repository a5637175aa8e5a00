import CofferModel

extension Revision {
  /// Tells whether its change gave an attachment new bytes, or for nil, the item's content.
  var replacesFile: (Item.File?) -> Bool {
    let labels = Set(changed)
    return { labels.contains($0.map { "attachment \($0.name)" } ?? "content") }
  }
}
