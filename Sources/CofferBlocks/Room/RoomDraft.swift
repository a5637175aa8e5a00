import CofferSystem

/// A block being written in the room. Dropped before it is named, it stays among the used files.
final class RoomDraft: DraftFile {
  private enum Body {
    /// With its place while it is being written.
    case spare(any HeldFile, String)
    case new(any DraftFile)
  }

  let path: FilePath
  /// Whether the file system will show that it was written after the others.
  let standsOut: Bool
  private let place: String
  private let body: Body
  private let spares: Spares

  /// Nil if there is no spare for it, and it may not be a new file.
  init?(_ name: String, from spares: Spares, isVital: Bool, mayGrow: () throws -> Bool) throws {
    let room = spares.room
    (place, self.spares) = (Room.place(of: name), spares)
    let path = room.tree.appending(place)
    self.path = path
    switch try spares.claim(isVital: isVital) {
    case .file(let file, let taken):
      (body, standsOut) = (.spare(file, taken), file.sharesContent || file.isCopiedOnWrite)
      return
    case .none: guard try mayGrow() else { return nil }
    case .unfit: break
    }
    (body, standsOut) = (.new(try room.changing { try room.files.draft(path) }), true)
  }

  func write(_ bytes: ArraySlice<UInt8>) throws {
    switch body {
    case .spare(let file, _): try file.overwrite(bytes)
    case .new(let file): try file.write(bytes)
    }
  }

  func bypassCache() {
    switch body {
    case .spare(let file, _): file.bypassCache()
    case .new(let file): file.bypassCache()
    }
  }

  func finish(time: Instant?) throws {
    switch body {
    case .spare(let file, _): try file.finish(time: time)
    case .new(let file): try file.finish(time: time)
    }
  }

  func sync() throws {
    switch body {
    case .spare(let file, _): try file.sync()
    case .new(let file): try file.sync()
    }
  }

  func reopen() throws -> any ReadableFile {
    switch body {
    case .spare(let file, _): file
    case .new(let file): try file.reopen()
    }
  }

  /// It always replaces, since a name is only ever given to one content.
  func name(replacing: Bool) throws {
    let room = spares.room
    try room.changing {
      // The file that it replaces stays the room's, where there are hard links.
      if try room.files.exists(path) { try? room.files.link(path, as: spares.usedPath(for: place)) }
      switch body {
      case .spare(_, let taken): try room.files.rename(room.tree.appending(taken), to: path)
      case .new(let file): try file.name(replacing: true)
      }
    }
  }
}

extension Room {
  /// As ``FileLayer/publish(_:replacing:failed:)``.
  func publish(_ drafts: [RoomDraft]) throws {
    guard !drafts.isEmpty else { return }
    let standsOut = drafts.contains(where: \.standsOut)
    if standsOut { try noteUnmixed() }
    try files.publish(drafts)
    // Or a power cut could leave a block with a spare's name as well.
    try sync([Self.spare, Self.used])
    // A mixing that began meanwhile has not seen them.
    if standsOut { try noteUnmixed() }
  }
}
