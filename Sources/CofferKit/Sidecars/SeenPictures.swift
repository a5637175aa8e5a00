import CofferCatalog
import CofferCrypto
import CofferLedger
import CofferSystem

/// The pictures that a Takeout's folders have had. They are noted on the folder above, which stays when
/// a picture, its sidecar or its whole folder goes.
struct SeenPictures {
  /// That a folder has had a picture under a name, or an album a copy of it.
  struct Mark: Hashable, Sendable {
    fileprivate let picture: PictureDigest
    fileprivate let place: Place
  }

  /// The digests of a folder's title and of a name in it.
  fileprivate struct Place: Hashable, Sendable {
    let folder: UInt64
    let name: UInt64
  }

  private static let prefix = Array("seen/".utf8)
  private static let marksInField = 1000

  private var marks: Set<Mark> = []
  private var places: Set<Place> = []
  private var sizes: Set<Int> = []
  private var folders: [PictureDigest: Set<UInt64>] = [:]

  /// Reads what is noted of some folders that are side by side.
  init(in paths: some Sequence<ItemPath>, of tree: Tree) throws {
    for id in Set(paths.flatMap { Self.keepers(of: $0, in: tree) }) {
      for value in try tree.entries[id]?.record.values ?? []
      where value.field.bytes.starts(with: Self.prefix) {
        for mark in Mark.all(in: value.data) { insert(mark) }
      }
    }
  }

  var isEmpty: Bool { marks.isEmpty }

  func hasPicture(ofSize size: Int) -> Bool { sizes.contains(size) }
  func has(_ picture: PictureDigest) -> Bool { folders[picture] != nil }
  func has(_ picture: PictureDigest, at path: ItemPath) -> Bool {
    marks.contains(Mark(picture, path))
  }
  func hasPicture(at path: ItemPath) -> Bool { places.contains(Place(path)) }

  func has(_ picture: PictureDigest, in folder: ItemPath) -> Bool {
    folders[picture]?.contains(Place.digest(of: folder)) == true
  }

  /// Notes the pictures of some folders that are side by side. None is noted on a folder that is less
  /// protected than it is.
  static func note(_ pictures: [ItemPath: [PictureFolder.File]], in vault: Vault) throws {
    let (tree, reader) = (try vault.catalog.read { $0.tree }, vault.catalog.reader())
    let seen = try SeenPictures(in: pictures.keys, of: tree)
    var news: [Identifier: [Mark]] = [:]
    for (path, files) in pictures {
      let keepers = keepers(of: path, in: tree).compactMap { tree.entries[$0] }
      for file in files {
        try vault.monitor.cancellation.check()
        let keeper = keepers.first { tree.guarding($0).isAsStrong(as: file.protection) }
        guard let keeper, let picture = try PictureDigest(vault.content(of: file), with: reader),
          !seen.has(picture, at: path.appending(file.name))
        else { continue }
        news[keeper.id, default: []].append(Mark(picture, path.appending(file.name)))
      }
    }
    for (id, marks) in news { try save(marks, on: id, in: vault) }
  }

  static func save(_ marks: [Mark], on folder: Identifier, in vault: Vault) throws {
    let values = stride(from: 0, to: marks.count, by: marksInField).map {
      marks[$0...].prefix(marksInField).flatMap(\.bytes)
    }
    try ContentWriter(vault.catalog, total: nil).commit { transaction in
      guard let entry = transaction.snapshot.tree.entries[folder],
        transaction.snapshot.tree.isLive(entry)
      else { return ((), []) }
      var open = try transaction.snapshot.open(entry)
      for value in values {
        open.set(Name(prefix + Array(Array(sha256(value).prefix(16)).hex.utf8)), open: value)
      }
      try transaction.save(open.finishAsDerived(sample: []))
      return ((), [])
    }
  }

  /// The folder above, and then the folder itself, for where that is the top or is less protected.
  private static func keepers(of path: ItemPath, in tree: Tree) -> [Identifier] {
    path.names.isEmpty ? [] : tree.folders(at: path.parent) + tree.folders(at: path)
  }

  private mutating func insert(_ mark: Mark) {
    marks.insert(mark)
    places.insert(mark.place)
    sizes.insert(mark.picture.size)
    folders[mark.picture, default: []].insert(mark.place.folder)
  }
}

extension SeenPictures.Place {
  fileprivate init(_ path: ItemPath) {
    self.init(folder: Self.digest(of: path.parent), name: Self.digest(of: path))
  }

  fileprivate static func digest(of path: ItemPath) -> UInt64 {
    PictureDigest.digest(of: path.names.last?.bytes ?? [])
  }
}

extension SeenPictures.Mark {
  init(_ picture: PictureDigest, _ path: ItemPath) {
    self.init(picture: picture, place: SeenPictures.Place(path))
  }

  /// Four big-endian words.
  fileprivate var bytes: [UInt8] {
    let words: [UInt64] = [UInt64(picture.size), picture.digest, place.folder, place.name]
    return words.flatMap { word in (0..<8).map { UInt8(truncatingIfNeeded: word >> (56 - 8 * $0)) }
    }
  }

  fileprivate static func all(in bytes: ArraySlice<UInt8>) -> [Self] {
    func word(_ index: Int) -> UInt64 {
      bytes.dropFirst(index * 8).prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
    }
    return (0..<bytes.count / 32).map { index in
      let first = index * 4
      return Self(
        picture: PictureDigest(size: Int(clamping: word(first)), digest: word(first + 1)),
        place: SeenPictures.Place(folder: word(first + 2), name: word(first + 3)))
    }
  }
}
