import CofferModel
import CofferSystem

// How items look in JSON, in listings and in exports alike.

extension JSON {
  /// A string, or for bytes that are not UTF-8, `{"base64": "…"}`.
  package init(exactly bytes: [UInt8]) {
    self =
      String(validating: bytes, as: UTF8.self).map(JSON.string) ?? ["base64": .string(bytes.base64)]
  }

  /// A string, or null.
  init(_ text: String?) { self = text.map(JSON.string) ?? .null }

  package init(strings: [String]) { self = .array(strings.map(JSON.string)) }
}

extension Item {
  /// All that is open about the item, but for its attachments.
  package var members: JSON.Members { members { .string($0.text) } }

  /// The same for an export, which keeps a user name, URL or tag that is not UTF-8.
  var exactMembers: JSON.Members {
    let picture = pictureValues.map { (key: $0.field.text, value: JSON.string($0.value.text)) }
    return members { JSON(exactly: Array($0.bytes)) }
      + (picture.isEmpty ? [] : [("picture", .object(picture))])
  }

  private func members(writing text: (Name) -> JSON) -> JSON.Members {
    var members: JSON.Members = [
      ("id", .string(id)), ("path", "\(path)"), ("title", .string(path.title)), ("type", "\(type)"),
      ("created", "\(created)"), ("modified", "\(modified)"),
    ]
    if let trashed { members.append(("trashed", "\(trashed)")) }
    if let expires { members.append(("expires", "\(expires)")) }
    if let keptBecause { members.append(("keptBecause", "\(keptBecause)")) }
    if isShared { members.append(("shared", true)) }
    if isProtected { members += [("protected", true), ("locked", .bool(isLocked))] }
    if isDeviceOnly { members.append(("deviceOnly", true)) }
    if let fades { members.append(("fades", "\(fades)")) }
    guard type != .folder else { return members }
    if let content { members += [("size", .int(content.size)), ("date", "\(content.date)")] }
    if let media { members += media.members }
    if let exactUsername { members.append(("username", text(exactUsername))) }
    members += [
      ("urls", .array(exactURLs.map(text))), ("tags", .array(exactTags.map(text))),
      ("favorite", .bool(isFavorite)),
    ]
    if !customKinds.isEmpty {
      let kinds = customKinds.sorted { $0.key < $1.key }
      members.append(("kinds", .object(kinds.map { ($0.key, .string($0.value.rawValue)) })))
    }
    if !conflicts.isEmpty { members.append(("conflicts", JSON(strings: conflicts))) }
    return members
  }

  package var json: JSON { json(adding: []) }

  package func json(adding more: JSON.Members) -> JSON {
    let files = attachments.map { JSON.object($0.members) }
    return .object(members + more + (files.isEmpty ? [] : [("attachments", .array(files))]))
  }
}

extension Media {
  package var members: JSON.Members {
    var members: JSON.Members = [("mimeType", .string(mimeType))]
    members +=
      facts.canBeShown
      ? [("width", .int(width)), ("height", .int(height))] : [("cannotBeShown", true)]
    if let dating {
      members += [("taken", "\(dating.time)"), ("takenFrom", "\(dating.source)")]
    }
    members.append(("time", .int(Int(wallClock))))
    if let milliseconds { members.append(("milliseconds", .int(milliseconds))) }
    if !facts.camera.isEmpty { members.append(("camera", .string(facts.camera))) }
    if let position {
      members += [
        ("latitude", .decimal("\(position.latitude)")),
        ("longitude", .decimal("\(position.longitude)")),
      ]
    }
    if let place { members.append(("place", "\(place)")) }
    if turn != 0 { members.append(("turn", .int(turn))) }
    members.append(("albums", JSON(strings: albums)))
    if facts.motion != nil { members.append(("hasMotion", true)) }
    if let otherHalf { members.append(("otherHalf", .string(otherHalf))) }
    if !versions.isEmpty { members.append(("versions", JSON(strings: versions))) }
    return members
  }
}

extension Item.File {
  var members: JSON.Members {
    [("name", JSON(exactly: Array(fileName.bytes))), ("size", .int(size)), ("date", "\(date)")]
  }
}

extension Revision {
  /// The sealed fields, with null for those that were not opened.
  var fieldsJSON: JSON {
    .object(fields.map { ($0.name, $0.value.map(JSON.init(exactly:)) ?? .null) })
  }

  var historyMembers: JSON.Members {
    [("revision", .int(number)), ("changed", JSON(strings: changed))]
  }

  package var json: JSON { item.json(adding: [("fields", fieldsJSON)] + historyMembers) }
}
