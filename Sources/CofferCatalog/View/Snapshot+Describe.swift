import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

extension Snapshot {
  package func describe(_ entry: Entry) throws -> Item {
    var item = try Item(open(entry), at: exactPath(of: entry))
    if !tree.isLive(entry), case .trashed(_, let time) = entry.presence {
      let since = trashedSince(entry) ?? device.now
      item.trashed = Timestamp(time.seconds == 0 ? since : time)
      item.expires = Timestamp(since.graceEnd)
    }
    item.media = media(of: entry)
    let (protection, lock) = (tree.protection(of: entry.id), tree.locks[entry.id])
    (item.isDeviceOnly, item.fades) = (
      protection.side == .local, protection.fade.map { Timestamp($0.deadline) }
    )
    (item.isProtected, item.isLocked) = (lock != nil, lock?.isOpen == false)
    item.isShared = isShared(entry)
    return item
  }
}

extension Item {
  package init(_ open: OpenRecord, at path: ItemPath) throws {
    let record = open.record
    let created = try record[Field.created].map { try Timestamp(decoding: $0.data) }
    self.init(
      id: record.id.description, path: path, type: record.type,
      created: created ?? Timestamp(record.firstChanged ?? Instant(seconds: 0)),
      modified: Timestamp(record.lastVersion?.time ?? Instant(seconds: 0)))
    func file(_ name: Name, _ value: Value) throws -> File {
      let (reference, stream) = try record.file(in: value)
      return File(fileName: name, size: stream.size, date: Timestamp(reference.date))
    }
    for value in record.values {
      if value.field == Field.username {
        exactUsername = Name(value.data)
      } else if value.field == Field.urls {
        exactURLs = CofferLedger.urls(in: value).map { Name($0.bytes) }
      } else if value.field == Field.favorite {
        isFavorite = true
      } else if value.field == Field.content {
        content = try file(path.names.last ?? "", value)
      } else if let name = Field.secret.member(value.field) {
        fields.append(name.text)
      } else if let name = Field.kind.member(value.field) {
        customKinds[name.text] = FieldKind(rawValue: value.data.text)
      } else if let name = Field.tag.member(value.field) {
        exactTags.append(name)
      } else if let name = Field.attachment.member(value.field) {
        attachments.append(try file(name, value))
      } else if record.type == .file && Field.isOfPicture(value.field) {
        pictureValues.append(PictureValue(field: value.field, value: Name(value.data)))
      }
    }
    media = Shot(record)?.media
    conflicts = open.conflicts.map(Field.label)
  }
}
