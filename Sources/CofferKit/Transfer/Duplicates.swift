import CofferCatalog
import CofferCrypto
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

  /// A version with its files: all that two share if they are the same.
  private struct Identity: Hashable {
    let likeness: ByteString
    let contents: [IncomingItem.Content?]
  }

  /// By their likeness, those whose files have not been read. The newest of an item is last.
  private var unread: [ByteString: [Held]] = [:]
  /// The others, each with whether it is live.
  private var held: [Identity: Bool] = [:]
  /// Each incoming item that has been admitted, as all its versions.
  private var admitted: Set<Admitted> = []
  private let contents: HeldContents

  private struct Admitted: Hashable {
    let isTrashed: Bool
    let versions: [Identity]
    /// Within one import, what a likeness leaves out tells two items apart.
    let type: ItemType
    let urls: Set<Name>
    let namesByValue: [String]
  }

  /// Opens only the items that have, or once had, one of the titles.
  init(titled titles: Set<Name>, in snapshot: Snapshot, _ contents: HeldContents) throws {
    self.contents = contents
    let tree = snapshot.tree
    for entry in tree.placed where !entry.isFolder {
      let record = try entry.record
      let now = tree.path(of: entry).parent.names
      for revision in record.states
      where titles.contains(Name(revision[Field.title]?.data ?? [])) {
        let open = OpenRecord(revision, keyring: snapshot.shared.storage.keyring)
        // A damaged item is no copy of anything.
        guard let (version, files) = try? Self.read(open) else { continue }
        let then = tree.entries[revision.parent].map { tree.path(of: $0).names } ?? []
        let sizes = files.map { ($0.field, $0.file.stream.size) }
        unread[
          Self.likeness(record.type, revision.parent == entry.parent ? now : then, version, sizes),
          default: []
        ].append(Held(isLive: tree.isLive(entry), files: files.map(\.file)))
      }
    }
  }

  /// Whether the item is new. If so, the next one like it is not.
  mutating func admit(_ item: IncomingItem) throws -> Bool {
    func identity(_ version: Version) -> Identity {
      let files = version.files.sorted { $0.field < $1.field }
      let sizes = files.map { ($0.field, $0.file.content.size) }
      return Identity(
        likeness: Self.likeness(
          item.type, item.folder, version.withLoadableKey(as: item.type), sizes),
        contents: files.map(\.file.content))
    }
    let own = identity(item.current)
    // What is in the trash will go, so it does not stand in for a live item.
    guard try !holds(own, evenInTrash: item.isTrashed) else { return false }
    let whole = Admitted(
      isTrashed: item.isTrashed, versions: item.history.map(identity) + [own], type: item.type,
      urls: Set(item.current.urls), namesByValue: item.current.fieldsByValue.map(\.name))
    return admitted.insert(whole).inserted
  }

  /// Reads no more files than it has to.
  private mutating func holds(_ wanted: Identity, evenInTrash: Bool) throws -> Bool {
    while true {
      if let isLive = held[wanted], isLive || evenInTrash { return true }
      guard let other = unread[wanted.likeness]?.popLast() else { return false }
      let found = Identity(
        likeness: wanted.likeness, contents: try other.files.map(contents.content))
      held[found] = other.isLive || held[found] == true
    }
  }

  private static func read(_ open: OpenRecord) throws -> (
    Version, [(field: Name, file: StoredFile)]
  ) {
    let item = try Item(open, at: .top)
    var version = Version(title: Name(open[Field.title]?.data ?? []))
    version.username = item.exactUsername ?? ""
    (version.urls, version.tags) = (item.exactURLs, item.exactTags)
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

  /// A hash of all that two items share if they are the same, but for the bytes of their files. Dates,
  /// being a favourite and the order of things do not count. Nor does what two readings of one export
  /// may differ in: the type, what most fields are called, and a URL for a whole domain.
  private static func likeness(
    _ type: ItemType, _ folder: [Name], _ version: Version, _ sizes: [(field: Name, size: Int)]
  ) -> ByteString {
    let hash = RunningHash()
    hash.add(
      ByteWriter.encode(capacity: 256) { writer in
        writer.flag(type == .folder)
        writer.list(folder)
        writer.value(version.title)
        writer.value(version.username)
        let urls = version.urls.filter { version.urls.count < 2 || !$0.text.contains("://*.") }
        for list in [urls.isEmpty ? version.urls : urls, version.tags] {
          writer.list(list.count < 2 ? list : Set(list).sorted())
        }
        writer.list(version.fieldsByValue) { writer, field in
          writer.text(IncomingItem.Version.telling.contains(field.name) ? field.name : "")
          writer.blob(field.value)
        }
        writer.list(sizes.sorted { $0.field < $1.field }) { $0.values($1.field, $1.size) }
      }[...])
    return ByteString(hash.finish())
  }
}

extension IncomingItem.Version {
  /// The fields whose names are part of a likeness.
  fileprivate static let telling = ["password", "otp", "notes"]

  /// Of those with one value, the telling ones come first.
  fileprivate var fieldsByValue: [(name: String, value: [UInt8])] {
    func rank(_ name: String) -> (Int, String) { (Self.telling.firstIndex(of: name) ?? .max, name) }
    return fields.sorted {
      $0.value == $1.value
        ? rank($0.name) < rank($1.name) : $0.value.lexicographicallyPrecedes($1.value)
    }
  }

  /// Each file, with the field that is to name it.
  var files: [(field: Name, file: IncomingItem.File)] {
    (content.map { [(Field.content, $0)] } ?? [])
      + attachments.map { (Field.attachment($0.name), $0) }
  }
}
