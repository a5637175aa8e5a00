import CofferSystem

// How the library's values cross between processes. Nothing here is stored, so it may change.

extension ItemPath: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(names: try reader.list(), isFolderOnly: try reader.flag())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.list(names)
    writer.flag(isFolderOnly)
  }
}

extension ItemType: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws { self.init(rawValue: try reader.text()) }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.text(rawValue) }
}

extension Timestamp: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws { self.init(try reader.time()) }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.time(instant) }
}

extension CofferError: BinaryCoded {
  private static let kinds: [Kind] = [
    .failed, .invalid, .notFound, .conflict, .locked, .wrongPassword, .damaged, .cancelled,
  ]

  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    guard let kind = Self.kinds.dropFirst(Int(try reader.byte())).first else { throw Malformed() }
    self.init(kind, try reader.text())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.byte(UInt8(Self.kinds.firstIndex(of: kind) ?? 0))
    writer.text(description)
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

extension Item: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(
      id: try reader.value(), path: try reader.value(), type: try reader.value(),
      created: try reader.value(),
      modified: try reader.value(), trashed: try reader.value(), username: try reader.value(),
      urls: try reader.value(), tags: try reader.value(), isFavorite: try reader.value(),
      fields: try reader.value(),
      content: try reader.value(), attachments: try reader.value(), conflicts: try reader.value(),
      isDeviceOnly: try reader.value(), fades: try reader.value(), isProtected: try reader.value(),
      isLocked: try reader.value(), media: try reader.value() as Media?,
      expires: try reader.value(), keptBecause: try reader.value() as Removal?)
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.values(
      id, path, type, created, modified, trashed, username, urls, tags, isFavorite, fields, content,
      attachments, conflicts, isDeviceOnly, fades, isProtected, isLocked, media, expires,
      keptBecause)
  }
}

extension OpenField: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      name: try reader.value(), value: (try reader.value() as Name?).map { Array($0.bytes) })
  }

  package func write(to writer: inout ByteWriter) { writer.values(name, value.map { Name($0) }) }
}

extension Revision: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    self.init(
      number: try reader.value(), item: try reader.value(), fields: try reader.value(),
      changed: try reader.value())
  }

  package func write(to writer: inout ByteWriter) { writer.values(number, item, fields, changed) }
}

extension Change: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    switch try reader.value() as Int {
    case 0:
      self.init(
        .set(
          field: try reader.value(), value: (try reader.value() as Name?).map { Array($0.bytes) }))
    case 1: self.init(.url(try reader.value(), isPresent: try reader.value()))
    case 2: self.init(.tag(try reader.value(), isPresent: try reader.value()))
    case 3: self.init(.attach(try reader.value()))
    case 4: self.init(.detach(try reader.value()))
    case 5: self.init(.setUnchecked(field: try reader.value(), value: Array(try reader.blob())))
    default: throw Malformed()
    }
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    switch action {
    case .set(let field, let value): writer.values(0, field, value.map { Name($0) })
    case .url(let url, let isPresent): writer.values(1, url, isPresent)
    case .tag(let tag, let isPresent): writer.values(2, tag, isPresent)
    case .attach(let path): writer.values(3, path)
    case .detach(let name): writer.values(4, name)
    case .setUnchecked(let field, let value):
      writer.values(5, field)
      writer.blob(value)
    }
  }
}

extension Outcome.Failure: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(subject: try reader.value(), error: try reader.value())
  }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.values(subject, error) }
}

extension Outcome: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(done: try reader.value(), bytes: try reader.value(), identical: try reader.value())
    (removed, failures) = (try reader.value(), try reader.value())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.values(done, bytes, identical, removed, failures)
  }
}

extension Verification.Loss: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(item: try reader.value(), part: try reader.value())
  }
  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.values(item, part) }
}

extension Verification.Fault: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    self.init(
      file: try reader.value(), description: try reader.value(), isRepairable: try reader.value())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) { writer.values(file, description, isRepairable) }
}

extension Verification: BinaryCoded {
  @usableFromInline
  package init(from reader: inout ByteReader) throws {
    (items, bytes, losses) = (try reader.value(), try reader.value(), try reader.value())
    (faults, isCatalogWhole) = (try reader.value(), try reader.value())
  }

  @usableFromInline
  package func write(to writer: inout ByteWriter) {
    writer.values(items, bytes, losses, faults, isCatalogWhole)
  }
}

extension Keeping: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let (isLocal, deadline): (Bool, Timestamp?) = (try reader.value(), try reader.value())
    self = deadline.map { .fading($0.instant) } ?? (isLocal ? .deviceOnly : .usual)
  }

  package func write(to writer: inout ByteWriter) {
    let deadline: Timestamp? = if case .fading(let time) = self { Timestamp(time) } else { nil }
    writer.values(self != .usual, deadline)
  }
}

extension Removal: BinaryCoded {
  package init(from reader: inout ByteReader) throws { self = try reader.choice() }
  package func write(to writer: inout ByteWriter) { writer.byte(rawValue) }
}
