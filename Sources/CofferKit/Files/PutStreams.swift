import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// Stores streams of known sizes in one commit: all of them, or none. Their bytes follow end to end.
///
/// Nothing is replaced. One whose name is taken gets a number, unless the same bytes are there under that
/// name or one of its numbers. It makes no thumbnails: ``ExamineFiles`` does, for many commits at once.
package struct PutStreams: UploadRequest, WireRequest {
  package struct File: Codable, Sendable {
    fileprivate let names: [Name]
    fileprivate let date: Timestamp
    fileprivate let size: Int

    /// - Parameter names: Its path below the folder.
    package init(_ names: [Name], date: Timestamp, size: Int) {
      (self.names, self.date, self.size) = (names, date, size)
    }
  }

  package enum Fate: String, Codable, Sendable { case added, renamed, identical }

  package struct Stored: Codable, Sendable {
    /// Of the item that has its bytes.
    package let id: String
    package let fate: Fate
    /// Whether it seems to be a picture or a film.
    package let isMedia: Bool
  }

  private typealias Taken = (names: [Name], file: StoredFile, isMedia: Bool)

  /// What has a file's bytes already.
  private enum Twin {
    case item(Identifier, stream: Identifier)
    /// One that comes before it in this request.
    case earlier(Int)
  }

  package static let name = "file.put-streams"
  package static let policy = Policy.use
  package static let countLimit = 1000

  private let files: [File]
  private let folder: ItemPath
  private let keeping: Keeping

  /// - Parameter folder: One that is given by its id is taken where it is at the commit.
  package init(_ files: [File], in folder: ItemPath, keeping: Keeping = .usual) {
    (self.files, self.folder, self.keeping) = (files, folder, keeping)
  }

  package func run(in vault: Vault, from source: Source) throws -> [Stored] {
    guard files.count <= Self.countLimit, files.allSatisfy({ $0.size >= 0 && !$0.names.isEmpty })
    else {
      throw CofferError(
        .invalid, "Send at most \(Self.countLimit) files at once, each with a name and a size.")
    }
    return try vault.catalog.holdingBlocks {
      let protection = try keeping.protection(in: vault)
      _ = try vault.catalog.read { snapshot in
        try files.map { try path(of: $0.names, in: snapshot) }
      }
      let writer = ContentWriter(vault.catalog, total: nil)
      let taken = try writer.discardingOnError {
        try take(from: source, into: writer, for: protection.side)
      }
      return try vault.inbox.delivering.withLock { _ -> [Stored] in
        let twins = try writer.discardingOnError { try findTwins(of: taken, protection, in: vault) }
        return try writer.commit { try save(taken, but: twins, protection, in: &$0) }
      }
    }
  }

  /// As the vault spells it. Throws if no file can go there.
  private func path(of names: [Name], in snapshot: Snapshot) throws -> ItemPath {
    let above = try folder.id == nil ? folder : snapshot.tree.path(of: snapshot.target(folder)[0])
    let given = ItemPath(names: above.names + names)
    try given.validate()
    let path = snapshot.spelling(of: given)
    _ = try snapshot.place(path, .exact)
    return path
  }

  private func take(from source: Source, into writer: ContentWriter, for side: Side) throws
    -> [Taken]
  {
    let taken = try files.map { file -> Taken in
      var left = file.size
      let (stored, isMedia) = try writer.take(
        named: file.names.last, date: file.date.instant, for: side
      ) { buffer, range in
        let wanted = range.prefix(left)
        guard try wanted.isEmpty || source(&buffer, wanted) == wanted.count else {
          throw CofferError.wrongLength
        }
        left -= wanted.count
        return wanted.count
      }
      return (file.names, stored, isMedia)
    }
    var more: [UInt8] = [0]
    guard try source(&more, more.indices) == 0 else { throw CofferError.wrongLength }
    try writer.finish()
    return taken
  }

  private func findTwins(of taken: [Taken], _ protection: Protection, in vault: Vault) throws
    -> [Twin?]
  {
    let namesakes = try vault.catalog.read { snapshot in
      try taken.map { snapshot.namesakes(of: try path(of: $0.names, in: snapshot), protection) }
    }
    let (stored, fresh) = (vault.catalog.reader(), vault.catalog.reader())
    let meter = Meter(vault.monitor, total: nil)
    func isSame(_ other: StoredFile, as file: StoredFile) throws -> Bool {
      do {
        return try reading("A file") {
          try other.stream.size == file.stream.size
            && stored.matches(other, fresh.content(of: file), meter: meter)
        }
      } catch let error as CofferError where error.kind == .damaged {
        // One that is damaged is no copy.
        return false
      }
    }
    return try taken.indices.map { index -> Twin? in
      let (names, file, _) = taken[index]
      for entry in namesakes[index] {
        let path = ItemPath(names: [entry.title])
        guard let other = try? vault.storage.open(entry).file(attachment: nil, at: path) else {
          continue
        }
        if try isSame(other, as: file) { return .item(entry.id, stream: other.stream.id) }
      }
      return try taken[..<index].firstIndex { try $0.names == names && isSame($0.file, as: file) }
        .map(Twin.earlier)
    }
  }

  private func save(
    _ taken: [Taken], but twins: [Twin?], _ protection: Protection,
    in transaction: inout Transaction
  ) throws -> ([Stored], used: [StoredFile]) {
    var (results, used, unused) = ([Stored](), [StoredFile](), [StoredFile]())
    for ((names, file, isMedia), twin) in zip(taken, twins) {
      let same: String? =
        switch twin {
        case .item(let id, let stream)? where transaction.snapshot.has(stream, asContentOf: id):
          id.description
        case .earlier(let index)?: results[index].id
        case .item?, nil: nil
        }
      if let same {
        results.append(Stored(id: same, fate: .identical, isMedia: isMedia))
        unused.append(file)
        continue
      }
      let wanted = try path(of: names, in: transaction.snapshot)
      let free = transaction.snapshot.freePath(like: wanted, isFile: true)
      guard let entry = try transaction.save(file, at: free, replacing: nil, keeping: protection)
      else { throw Snapshot.taken(free, byFolder: false) }
      results.append(
        Stored(id: entry.id.description, fate: free == wanted ? .added : .renamed, isMedia: isMedia)
      )
      used.append(file)
    }
    try transaction.note(leftOut: unused, beside: used, on: protection.side)
    return (results, used)
  }
}

extension Snapshot {
  /// The files that have a path or one of its numbers, and are kept alike.
  fileprivate func namesakes(of path: ItemPath, _ protection: Protection) -> [Entry] {
    let taken = (1...).lazy.map { entries(at: path.numbered($0, isFile: true)) }.prefix {
      !$0.isEmpty
    }
    return taken.joined().filter {
      $0.type == .file && tree.protection(of: $0.id).keeping == protection.keeping
    }
  }

  fileprivate func has(_ stream: Identifier, asContentOf id: Identifier) -> Bool {
    guard let entry = tree.entries[id], tree.isLive(entry) else { return false }
    return (try? entry.record.content?.stream) == stream
  }
}
