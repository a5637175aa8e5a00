import CofferSystem

// A listing can have 100,000 items, for which the coding that the compiler writes is too slow.

extension Item: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(
      id: try reader.value(), path: try reader.value(), type: try reader.value(),
      created: try reader.value(),
      modified: try reader.value(), trashed: try reader.value(), exactUsername: try reader.value(),
      exactURLs: try reader.value(), exactTags: try reader.value(), isFavorite: try reader.value(),
      fields: try reader.value(), customKinds: try reader.kinds(),
      content: try reader.value(), attachments: try reader.value(), conflicts: try reader.value(),
      isDeviceOnly: try reader.value(), fades: try reader.value(), isProtected: try reader.value(),
      isLocked: try reader.value(), isShared: try reader.value(),
      media: try reader.value() as Media?, pictureValues: try reader.value(),
      expires: try reader.value(), keptBecause: try reader.value() as Removal?)
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.values(
      id, path, type, created, modified, trashed, exactUsername, exactURLs, exactTags, isFavorite,
      fields)
    writer.kinds(customKinds)
    writer.values(
      content, attachments, conflicts, isDeviceOnly, fades, isProtected, isLocked, isShared, media,
      pictureValues, expires, keptBecause)
  }
}

extension Item.File: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(fileName: try reader.value(), size: try reader.value(), date: try reader.value())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.values(fileName, size, date) }
}

extension ItemType: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws { self.init(rawValue: try reader.text()) }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.text(rawValue) }
}

extension Removal: BinaryCoded {
  package init(from reader: inout ByteReader) throws { self = try reader.choice() }
  package func write(to writer: inout ByteWriter) { writer.byte(rawValue) }
}

extension ByteReader {
  mutating func kinds() throws -> [String: FieldKind] {
    var kinds: [String: FieldKind] = [:]
    for _ in 0..<(try count()) {
      let name = try text()
      kinds[name] = FieldKind(rawValue: try text())
    }
    return kinds
  }
}

extension ByteWriter {
  mutating func kinds(_ kinds: [String: FieldKind]) {
    list(kinds.isEmpty ? [] : kinds.sorted { $0.key < $1.key }) { writer, each in
      writer.text(each.key)
      writer.text(each.value.rawValue)
    }
  }
}
