import CofferAgent
import CofferFront
import CofferKit
import CofferServing
import CofferSystem

extension Call {
  static let mediaCalls: Calls = [
    "timeline": { call in
      try call.vault.perform(
        ListTimeline(
          in: call.place, album: call.form["album"]?.text, favoritesOnly: call.has("favorites"),
          matching: call.form["query"]?.text, range: call.pageRange, withDays: call.has("days"))
      ).json
    },
    // An element that fails to load is not told why.
    "preview": done { _ = try $0.vault.perform(GetPreview(of: $0.path())) },
    // The tab is hidden. It returns the folders that were open.
    "hide": { call in
      let vault = try call.vault
      call.session.trashProof.drop()
      call.session.wordsProof.drop()
      let open = try vault.perform(ListFolders()).filter {
        $0.isProtected && !$0.isLocked
      }
      // The clipboard stays: the person may have left the tab to paste.
      try vault.perform(CloseFoldersToOthers())
      return JSON(strings: open.map(\.path.description))
    },
  ]
}
