import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferSystem

/// Tells which incoming items are there already. It knows only of what the tree shows, so it says
/// nothing about the contents of a locked folder.
struct Duplicates {
  private typealias Version = IncomingItem.Version

  /// An item in the vault, as it is or as one of its revisions had it.
  private struct Held {
    let isLive: Bool
    let files: [StoredFile]
  }

  private var held: [ByteString: [Held]] = [:]
  /// The files of each incoming item that has been admitted.
  private var admitted: [ByteString: [[ByteString]]] = [:]
  private let reader: StreamReader

  /// Opens only the items that have, or once had, one of the incoming titles.
  init(among items: [IncomingItem], in snapshot: Snapshot, reader: StreamReader) throws {
    self.reader = reader
    let tree = snapshot.tree
    guard tree.placed.contains(where: { !$0.isFolder }) else { return }
    let titles = Set(items.lazy.map(\.current.title))
    for entry in tree.placed where !entry.isFolder {
      let record = try entry.record
      let now = tree.path(of: entry).parent.names
      for revision in record.edits.count == 1 ? [record] : record.revisions
      where titles.contains(Name(revision[Field.title]?.data ?? [])) {
        let open = OpenRecord(revision, keyring: snapshot.shared.storage.keyring)
        // A damaged item is no copy of anything.
        guard let (version, files) = try? Self.read(open) else { continue }
        let then = tree.entries[revision.parent].map { tree.path(of: $0).names } ?? []
        let sizes = files.map { ($0.field, $0.file.stream.size) }
        held[
          Self.likeness(record.type, revision.parent == entry.parent ? now : then, version, sizes),
          default: []
        ].append(Held(isLive: tree.isLive(entry), files: files.map(\.file)))
      }
    }
  }

  /// Whether the item is new. If so, the next one like it is not.
  mutating func admit(_ item: IncomingItem) throws -> Bool {
    func likeness(_ version: Version) -> ByteString {
      Self.likeness(
        item.type, item.folder, version, version.files.map { ($0.field, $0.file.bytes.count) })
    }
    let own = likeness(item.current)
    // What is in the trash will go, so it does not stand in for a live item.
    for other in held[own] ?? [] where other.isLive || item.isTrashed {
      let files = item.current.files.sorted { $0.field < $1.field }.map(\.file.bytes)
      if try zip(other.files, files).allSatisfy({ try holds($0, $1) }) { return false }
    }
    let whole = ByteWriter.encode { $0.values(item.isTrashed, own, item.history.map(likeness)) }
    let files = (item.history + [item.current]).flatMap(\.files).map { ByteString($0.file.bytes) }
    guard admitted[ByteString(whole)]?.contains(files) != true else { return false }
    admitted[ByteString(whole), default: []].append(files)
    return true
  }

  private func holds(_ file: StoredFile, _ bytes: ArraySlice<UInt8>) throws -> Bool {
    do { return try reader.matches(file, source(of: bytes), meter: nil) } catch
      where CofferError(error).kind == .damaged
    { return false }
  }

  private static func read(_ open: OpenRecord) throws -> (
    Version, [(field: Name, file: StoredFile)]
  ) {
    let item = try Item(open, at: .top)
    var version = Version(title: Name(open[Field.title]?.data ?? []))
    (version.username, version.urls, version.tags) = (item.username ?? "", item.urls, item.tags)
    var files: [(field: Name, file: StoredFile)] = []
    for value in open.record.values {
      if value.form == .file {
        files.append((value.field, try open.file(in: value)))
      } else if let name = Field.secret.member(value.field) {
        version.fields.append((name.text, try open.shownText(of: value)))
      }
    }
    return (version, files.sorted { $0.field < $1.field })
  }

  /// All that two items share if they are the same, but for the bytes of their files. Dates, being
  /// a favourite and the order of things do not count.
  private static func likeness(
    _ type: ItemType, _ folder: [Name], _ version: Version, _ sizes: [(field: Name, size: Int)]
  ) -> ByteString {
    ByteString(
      ByteWriter.encode(capacity: 256) { writer in
        writer.text(type.rawValue)
        writer.list(folder)
        writer.value(version.title)
        writer.text(version.username)
        for list in [version.urls, version.tags] {
          writer.list(list.count < 2 ? list : Set(list).sorted())
        }
        writer.list(version.fields.sorted { $0.name < $1.name }) { writer, field in
          writer.text(field.name)
          writer.blob(field.value)
        }
        writer.list(sizes.sorted { $0.field < $1.field }) { $0.values($1.field, $1.size) }
      })
  }
}

extension IncomingItem.Version {
  /// Each file, with the field that is to name it.
  var files: [(field: Name, file: IncomingItem.File)] {
    (content.map { [(Field.content, $0)] } ?? [])
      + attachments.map { (Field.attachment($0.name), $0) }
  }
}
