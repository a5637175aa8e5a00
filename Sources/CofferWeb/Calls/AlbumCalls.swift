import CofferAgent
import CofferExchange
import CofferKit
import CofferMedia
import CofferServing
import CofferSystem

extension Call {
  static let albumCalls: Calls = [
    "albums": { call in
      .array(
        try call.vault.perform(ListAlbums()).map { album in
          [
            "name": .string(album.name), "count": .int(album.count),
            "cover": ["id": .string(album.cover), "turn": .int(album.coverTurn)],
          ]
        })
    },
    "changePictures": done {
      _ = try $0.watchedVault.perform(ChangePictures($0.ids, $0.pictureChanges()))
    },
    "renameAlbum": done {
      _ = try $0.watchedVault.perform(RenameAlbum($0.text("name"), to: $0.text("to")))
    },
    "removeAlbum": done { _ = try $0.watchedVault.perform(RenameAlbum($0.text("name"), to: nil)) },
    "caption": { call in
      guard try call.vault.perform(GetItem(at: call.path())).fields.contains("notes") else {
        return ""
      }
      return .string(try call.vault.perform(GetValue(of: "notes", in: call.path())).text)
    },
    "setCaption": done { call in
      let (text, path) = (call.form["text"] ?? [], try call.path())
      let has = try call.vault.perform(GetItem(at: path)).fields.contains("notes")
      guard has || !text.isEmpty else { return }
      _ = try call.vault.perform(
        EditItem(path, [text.isEmpty ? .removeField("notes") : .field("notes", bytes: text)]))
    },
    "duplicates": { call in
      .array(
        try call.watchedVault.perform(FindDuplicates()).map {
          ["identical": .bool($0.isIdentical), "items": .array($0.items.map(\.json))]
        })
    },
    "keepOne": done { try $0.vault.perform(KeepOneCopy($0.path("keep"), trashing: $0.ids)) },
  ]

  private func pictureChanges() throws -> [PictureChange] {
    func signed(_ name: String) throws -> [Int] {
      try texts(name).map { text in
        guard let number = Int(text) else { throw Self.misuse(name) }
        return number
      }
    }
    let dates = try form.all("taken").map { text -> PictureChange in
      if text.isEmpty { return .taken(nil) }
      guard let time = CaptureTime(typed: text) else {
        throw CofferError(.invalid, "That is not a date. Give a day, and a time if you like.")
      }
      return .taken(time)
    }
    let moves: [PictureChange] =
      try signed("shift").map { .shift(seconds: $0) } + signed("turn").map { .turn(degrees: $0) }
    let albums: [PictureChange] =
      texts("leave").map { .album($0, isPresent: false) }
      + texts("album").map { .album($0, isPresent: true) }
    return dates + moves + albums + texts("cover").map { .cover(of: $0) }
  }
}
