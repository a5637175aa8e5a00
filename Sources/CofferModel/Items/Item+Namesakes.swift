extension [Item] {
  /// The same items, with their ids in the paths that several of them have. This is for what is in the
  /// trash, where one account can be many times.
  ///
  /// - Parameter isContested: Whether an item's path would be taken for that of one elsewhere.
  package func toldApartByID(isContested: (Item) -> Bool) -> [Item] {
    var items = self
    let groups = Dictionary(grouping: indices) { self[$0].path }
    for group in groups.values where group.contains(where: { self[$0].type != .folder }) {
      let ids = Set(group.map { self[$0].id })
      guard ids.count > 1 || isContested(self[group[0]]) else { continue }
      let digits = (Qualifier.shortestID..<32).first { count in
        Set(ids.map { $0.prefix(count) }).count == ids.count
      }
      for index in group {
        let item = self[index]
        items[index].path = item.path.qualified(
          by: Qualifier(username: item.exactUsername, id: item.id.prefix(digits ?? 32)))
      }
    }
    return items
  }
}
