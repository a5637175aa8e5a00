import CofferLedger
import CofferSystem

/// What a version has in one field of its record.
enum Setting: Equatable {
  case open(ByteString)
  case secret(ByteString)
  case file(IncomingItem.Content, date: Instant?)
}

extension IncomingItem.Version {
  var settings: [(Name, Setting)] {
    var all: [(Name, Setting)] = [(Field.title, .open(ByteString(title.bytes)))]
    if username != "" { all.append((Field.username, .open(ByteString(username.bytes)))) }
    if !urls.isEmpty {
      all.append((Field.urls, .open(ByteString(urls.encoded))))
    }
    if isFavorite { all.append((Field.favorite, .open(""))) }
    all += tags.map { (Field.tag($0), .open("")) }
    all += pictureValues.filter { Field.isOfPicture($0.field) }.map {
      ($0.field, .open(ByteString($0.value.bytes)))
    }
    all += fields.map { (Field.secret(Name($0.name)), .secret(ByteString($0.value))) }
    for (name, _) in fields {
      guard let kind = kinds[name], kind != .secret else { continue }
      all.append((Field.kind(Name(name)), .open(ByteString(kind.rawValue))))
    }
    return all + files.map { ($0.field, .file($0.file.content, date: $0.file.date)) }
  }
}

extension OpenRecord {
  mutating func set(
    _ field: Name, to setting: Setting, from stored: [IncomingItem.Content: StoredFile],
    at time: Instant
  ) throws {
    switch setting {
    case .open(let value): set(field, open: value.bytes)
    case .secret(let value): try set(field, secret: Array(value.bytes))
    case .file(let content, let date):
      guard var file = stored[content] else { throw Malformed() }
      file.date = date ?? time
      try set(field, file: file)
    }
  }
}
