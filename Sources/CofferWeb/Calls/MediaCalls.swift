import CofferAgent
import CofferExchange
import CofferFront
import CofferKit
import CofferSystem

extension Call {
  static let mediaCalls: Calls = [
    "timeline": { call in
      let from = try call.number("from")
      let page = try call.vault.perform(
        ListTimeline(
          in: call.place, favoritesOnly: call.has("favorites"),
          range: from..<from + min(call.number("count"), 1000)))
      let months = page.months.map { month -> JSON in
        ["year": .int(month.year), "month": .int(month.month), "count": .int(month.count)]
      }
      return ["tiles": .array(page.tiles.map(\.json)), "months": .array(months)]
    },
    // An element that fails to load is not told why.
    "preview": done { _ = try $0.vault.perform(GetPreview(of: $0.path())) },
    "catchUp": { .int(try $0.vault.perform(MakeThumbnails(again: false)).done) },
    // The tab is hidden. It returns the folders that were open.
    "hide": { call in
      let vault = try call.vault
      call.session.trashProof.drop()
      call.session.wordsProof.drop()
      let open = try vault.perform(ListFolders()).filter {
        $0.isProtected && !$0.isLocked
      }
      // The clipboard stays: the person may have left the tab to paste.
      try vault.perform(LockFolder(nil))
      try vault.perform(DropPreviews())
      return JSON(strings: open.map(\.path.description))
    },
  ]
}

extension Timeline.Tile {
  fileprivate var json: JSON {
    let own: JSON.Members = [
      ("id", .string(id)), ("title", .string(title)), ("time", .int(time)),
      ("favorite", .bool(isFavorite)),
    ]
    return .object(own + media.members)
  }
}
