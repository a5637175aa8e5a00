import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  /// Finding items, and what is done to several at once.
  static let listCalls: Calls = [
    "codes": { call in
      let (vault, query) = (try call.vault, call.texts("query").joined())
      let codes = try vault.perform(ListCodes())
      if query.isEmpty { return JSON(codes) }
      let ids = Set(codes.map(\.id))
      return JSON(try vault.perform(SearchItems(query)).filter { ids.contains($0.id) })
    },
    "page": { call in
      let from = try call.number("from")
      let order = try ListOrder(rawValue: call.text("order"))
      guard let order else { throw misuse("order") }
      let page = try call.vault.perform(
        ListPage(
          of: call.scope, by: order, range: from..<from + call.number("count"),
          seeking: call.texts("seek").first))
      return [
        "items": JSON(page.items), "total": .int(page.total),
        "position": page.position.map(JSON.int) ?? .null,
      ]
    },
    "counts": { call in
      let counts = try call.vault.perform(CountItems())
      return ["types": JSON(counts.types), "tags": JSON(counts.tags)]
    },
    "search": { call in
      let (vault, query, limit) = try (call.vault, call.text("query"), call.number("limit"))
      let matches = try vault.perform(SearchItems(query, limit: limit))
      let guesses =
        try matches.isEmpty ? vault.perform(SearchItems(query, forgiving: true, limit: limit)) : []
      return ["matches": JSON(matches), "guesses": JSON(guesses)]
    },
    "stamp": { try $0.vault.perform(GetStamp()).json },
    "tag": done { call in
      let changes =
        call.texts("removeTag").map(Change.removeTag) + call.texts("addTag").map(Change.addTag)
      try call.watchedVault.perform(EditItems(call.ids, changes))
    },
    "favor": done { try $0.vault.perform(EditItems($0.ids, [.favorite($0.has("favorite"))])) },
    "merge": { try $0.watchedVault.perform(MergeItems($0.ids)).json },
    "undoRemoval": done { try $0.watchedVault.perform(UndoRemoval(of: $0.ids)) },
    "move": { call in
      let folder = ItemPath(names: try call.destination.names, isFolderOnly: true)
      return JSON(try call.watchedVault.perform(MoveItems(call.ids, to: folder, another: true)))
    },
    "rename": done { call in
      _ = try call.vault.perform(RenameItem(call.path(), to: Name(call.bytes("title"))))
    },
  ]

  static let folderCalls: Calls = [
    "folders": { JSON(try $0.vault.perform(ListFolders())) },
    "list": { call in
      let limit = call.has("limit") ? try call.number("limit") : nil
      return JSON(
        try call.vault.perform(ListItems(in: call.place, recursively: false, limit: limit)))
    },
    "makeFolder": done { try $0.vault.perform(MakeFolder($0.destination)) },
    "protect": done {
      try $0.watchedVault.perform(ProtectFolder($0.place, with: $0.password(), creating: false))
    },
    "unprotect": done {
      try $0.watchedVault.perform(UnprotectFolder($0.place, with: $0.password()))
    },
    "unlockFolder": done { try $0.vault.perform(UnlockFolder($0.place, with: $0.password())) },
    "lockFolder": done { try $0.flows.lock(folder: $0.place, in: $0.vault) },
    "folderPassword": done {
      try $0.watchedVault.perform(
        ChangeFolderPassword(of: $0.place, from: $0.password(), to: $0.password("new"))
      )
      .tell($0.store.monitor)
    },
  ]
}

extension Call {
  fileprivate var scope: ListScope {
    var scope = ListScope()
    scope.type = texts("type").first.map(ItemType.init)
    scope.tag = texts("tag").first
    scope.folder = form["folder"].map(ItemPath.init(parsing:))
    scope.isFavoritesOnly = has("favorites")
    scope.isWithoutFiles = has("noFiles")
    scope.recent = has("recent") ? texts("used") : nil
    return scope
  }
}

extension JSON {
  fileprivate init(_ counts: [String: Int]) {
    self = .array(counts.map { ["name": .string($0.key), "count": .int($0.value)] })
  }

  init(_ items: [Item]) { self = .array(items.map(\.json)) }
}
