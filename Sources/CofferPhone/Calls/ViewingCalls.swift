import CofferAgent
import CofferExchange
import CofferHTTP
import CofferKit
import CofferMedia
import CofferServing
import CofferSystem

extension Call {
  static let viewingCalls: Calls = [
    "timeline": {
      try $0.vault.perform(
        PhoneTimeline(
          favoritesOnly: $0.has("favorites"), range: $0.pageRange, withDays: $0.has("days"))
      )
      .json
    },
    // An element that fails to load is not told why.
    "preview": { call in
      _ = try call.vault.perform(PhonePreview(of: call.text("id")))
      return .null
    },
    "prepareCopy": { call in
      let request = PhonePrepareCopy(of: try call.text("id"), attachment: call.attachmentName)
      return try call.vault.perform(request)?.json ?? .null
    },
    "items": { call in
      let page = try call.vault.perform(
        PhoneItems(matching: call.texts("query").joined(), range: call.pageRange))
      return ["count": .int(page.total), "rows": .array(page.items.map(\.row))]
    },
    "item": { try $0.vault.perform(PhoneItem($0.text("id"), reveal: $0.has("reveal"))).json },
    "code": { call in
      let code = try call.vault.perform(PhoneCode(call.text("id")))
      return [
        "code": .string(code.text), "secondsLeft": .int(code.secondsLeft),
        "period": .int(code.period),
      ]
    },
  ]

  /// What an element or a link fetches.
  static let downloads: Downloads = [
    "thumbnail": { call, _ in
      let found = try call.vault.perform(PhoneThumbnail(of: call.text("id")))
      return found.map { Response(type: "image/jpeg", .bytes($0)) } ?? Response(404)
    },
    "preview": { call, request in
      let id = try call.text("id")
      let preview = try call.vault.perform(PhonePreview(of: id))
      return try Response(
        to: request, from: { try call.vault },
        file: { try $0.perform(PhoneFile(id, attachment: nil)) }, preview: preview,
        read: { try $0.perform(PhoneReadPreview(of: id, range: $1), to: $2) })
    },
    "playback": { call, _ in
      Response(json: try call.vault.perform(PhonePlayback(of: call.text("id"))).json)
    },
    "segment": { call, _ in
      let request = try PhoneSegment(
        call.segment, of: call.text("id"), player: call.number("player"))
      return try Response(segmentFrom: { try call.vault.perform(request, to: $0) })
    },
    "copy": { call, request in
      let (id, name) = (try call.text("id"), call.attachmentName)
      guard let copy = try call.vault.perform(PhonePrepareCopy(of: id, attachment: name)) else {
        return Response(404)
      }
      return try Response(
        to: request, from: { try call.vault },
        file: { try $0.perform(PhoneFile(id, attachment: name)) }, preview: copy.download,
        read: { try $0.perform(PhoneReadCopy(of: id, attachment: name, range: $1), to: $2) })
    },
    "file": { call, request in
      let (id, name) = (try call.text("id"), call.form["attachment"].map { Name($0) })
      return try Response(
        to: request, from: { try call.vault },
        file: { try $0.perform(PhoneFile(id, attachment: name)) },
        read: { try $0.perform(PhoneReadFile(id, attachment: name, range: $1), to: $2) })
    },
  ]
}

extension Item {
  fileprivate var row: JSON {
    [
      "id": .string(id), "title": .string(path.title),
      "folder": "\(ItemPath(names: path.names.dropLast()))", "type": "\(type)",
      "subtitle": (username ?? urls.first).map(JSON.string) ?? .null, "favorite": .bool(isFavorite),
    ]
  }
}
