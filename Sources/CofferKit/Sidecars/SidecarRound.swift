import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferSystem

/// Gives stored pictures what the sidecars beside them say. It works on the vault alone, so it is the same
/// however the files came, and in whatever order. Its user holds the blocks lock.
final class SidecarRound {
  enum Occasion: Equatable {
    /// It reads no sidecar of a picture that has its date from one, and removes nothing.
    case catchingUp
    /// Some of a Takeout has been stored, and more is on its way.
    case partOfTakeout
    /// All that a person began to bring in at that time has been stored.
    case takeout(since: Instant)
  }

  private typealias File = PictureFolder.File

  /// An album's sidecar and that in the year's folder agree in this.
  private struct Identity: Hashable {
    let title: String
    let taken: Int64

    init?(_ sidecar: TakeoutJSON.Sidecar) {
      guard let taken = sidecar.facts.taken else { return nil }
      (title, self.taken) = (sidecar.title, taken.reading)
    }
  }

  let reader: SidecarReader
  private(set) var report = SidecarReport()
  /// How many pictures it has changed.
  private(set) var changed = 0
  /// What had just been stored, and turned out to be there already.
  private(set) var erased: [PictureFolder.File] = []
  /// Of the sidecars that cannot be read.
  private(set) var notices: [Message] = []
  private let vault: Vault
  private let occasion: Occasion
  private var annotations = Annotations()
  private var surplus: Surplus?
  /// For each album's folder, the copies that were not stored.
  private var skipped: [ItemPath: [File]] = [:]
  private var counted: Set<Identifier> = []
  private var described: Set<Identifier> = []
  private var archived: Set<Identifier> = []

  init(_ occasion: Occasion, in vault: Vault) {
    (self.vault, self.occasion, reader) = (vault, occasion, SidecarReader(vault))
    if case .takeout(let start) = occasion { surplus = Surplus(since: start, in: vault) }
  }

  /// Has `original` stand for the album's copy that would be at `path`.
  func skip(copyAt path: ItemPath, of original: PictureFolder.File) {
    let name = path.names.last ?? ""
    skipped[path.parent, default: []].append(
      File(name: name, entry: original.entry, protection: original.protection))
    report.copies += 1
  }

  func groups(around paths: Set<ItemPath>) throws -> [[TakeoutFolder]] {
    try TakeoutFolder.groups(
      of: paths, in: vault.catalog.read { $0.tree }, withSiblings: occasion != .catchingUp,
      isWhole: surplus != nil, reader: reader)
  }

  /// The report is of these folders, though those beside them may be changed too.
  func run(in paths: Set<ItemPath>) throws {
    let groups = try groups(around: paths)
    for group in groups { try gather(group, reportingOn: paths) }
    changed = try annotations.save(in: vault)
    erased = try surplus?.remove(counting: &report) ?? []
    if surplus != nil {
      for group in groups { try notePictures(in: group.filter { paths.contains($0.files.path) }) }
    }
    report.withSidecar = counted.intersection(described).count
    report.withoutSidecar = counted.subtracting(described).count
    report.archived = counted.intersection(archived).count
    report.withheld = counted.intersection(annotations.withheld).count
  }

  /// Notes those that stay. One without a sidecar may yet turn out to be from Google's trash.
  private func notePictures(in group: [TakeoutFolder]) throws {
    var pictures: [ItemPath: [File]] = [:]
    let tree = try vault.catalog.read { $0.tree }
    for folder in group where folder.isGoogles {
      let path = folder.files.path
      let isNoTrash = folder.album != nil || TakeoutNames.isYearFolder(folder.files.title)
      pictures[path] = (PictureFolder(at: path, in: tree).pictures + skipped[path, default: []])
        .filter { isNoTrash || described.contains($0.entry.id) }
    }
    try SeenPictures.note(pictures, in: vault)
  }

  private func gather(_ group: [TakeoutFolder], reportingOn paths: Set<ItemPath>) throws {
    let hasCopies = surplus != nil && group.contains { $0.album != nil }
    var originals = Originals()
    var owners: [Identity: (sidecar: Identifier, pictures: [File])] = [:]
    var strays: [(sidecar: File, folder: TakeoutFolder)] = []
    for var folder in group {
      let isReported = paths.contains(folder.files.path)
      if let album = folder.album, hasCopies { try replaceCopies(in: &folder, album, originals) }
      if hasCopies { try originals.add(folder, reader: reader) }
      folder.files.pictures += skipped[folder.files.path] ?? []
      try gatherXMP(in: folder.files, isReported: isReported)
      let sidecars = try folder.sidecars(reader: reader)
      for (picture, file) in zip(folder.files.pictures, sidecars) {
        if let album = folder.album { add(album, to: picture) }
        if isReported && folder.isGoogles { counted.insert(picture.entry.id) }
        guard let file, let sidecar = try gather(file, of: picture) else { continue }
        if isReported { counted.insert(picture.entry.id) }
        if sidecar.isTrashed, folder.album == nil {
          let earlier = folder.files.trashed[picture.name] ?? []
          if isReported { try surplus?.take(trashed: picture, earlier: earlier) }
        } else if let identity = Identity(sidecar),
          owners[identity, default: (file.entry.id, [])].sidecar == file.entry.id
        {
          owners[identity, default: (file.entry.id, [])].pictures.append(picture)
        }
      }
      guard occasion != .catchingUp, folder.isGoogles || folder.files.hasTakeoutNames else {
        continue
      }
      let used = Set(sidecars.compactMap { $0?.entry.id })
      strays += folder.files.json.filter { !used.contains($0.entry.id) }.map { ($0, folder) }
      if isReported && folder.album != nil { report.albums += 1 }
    }
    // An album's folder may have just the sidecar, as it does once its copy has been left out.
    for (file, folder) in strays {
      guard let sidecar = try reader.sidecar(file), !sidecar.isTrashed else { continue }
      if let album = folder.album, let owner = Identity(sidecar).flatMap({ owners[$0] }) {
        // Once one of them has been in the album, it is known which of them belong there.
        let isSettled = try owner.pictures.contains {
          try !$0.entry.record.heads(of: Field.album(album.name)).isEmpty
        }
        for picture in owner.pictures where !isSettled { add(album, to: picture) }
      } else if paths.contains(folder.files.path) {
        report.withoutPicture += 1
      }
    }
    for folder in group where paths.contains(folder.files.path) { noteFaults(in: folder) }
  }

  private func gather(_ file: File, of picture: File) throws -> TakeoutJSON.Sidecar? {
    guard try isDue(picture), let sidecar = try reader.sidecar(file) else { return nil }
    annotations.add(.init(sidecar, under: file.protection), to: picture)
    described.insert(picture.entry.id)
    guard picture.protection.isAsStrong(as: file.protection) else { return nil }
    if sidecar.isArchived { archived.insert(picture.entry.id) }
    return sidecar
  }

  private func isDue(_ picture: File) throws -> Bool {
    try occasion != .catchingUp || picture.entry.record.heads(of: Field.sidecarTaken).isEmpty
  }

  private func add(_ album: TakeoutFolder.Album, to picture: File) {
    annotations.add(.init(album: album.name, under: album.source.protection), to: picture)
  }

  /// Has each original take the place of its copy, with the albums that this has got so far.
  private func replaceCopies(
    in folder: inout TakeoutFolder, _ album: TakeoutFolder.Album, _ originals: Originals
  ) throws {
    for (index, copy) in folder.files.pictures.enumerated() {
      let candidates = originals.candidates(
        for: folder.files.path.appending(copy.name), size: try copy.size ?? 0,
        protection: copy.protection)
      guard let original = try surplus?.take(copy: copy, of: candidates, in: album) else {
        continue
      }
      for name in try copy.entry.record.values.compactMap({ Field.album.member($0.field) }) {
        annotations.add(.init(album: name, under: copy.protection), to: original)
      }
      folder.files.pictures[index].entry = original.entry
      folder.files.pictures[index].protection = original.protection
    }
  }

  /// `a.jpg.xmp` is of `a.jpg`, and `a.xmp` of every picture called `a` that has none such.
  private func gatherXMP(in folder: PictureFolder, isReported: Bool) throws {
    guard !folder.xmp.isEmpty else { return }
    let byName = Dictionary(folder.xmp.map { ($0.name.bytes.dropLast(4).folded, $0) }) { first, _ in
      first
    }
    var used: Set<Identifier> = []
    for picture in folder.pictures {
      let stem = picture.name.bytes.dropLast(FileName(picture.name).suffix.count)
      let files = [picture.name.bytes, stem].compactMap { byName[$0.folded] }
      used.formUnion(files.map(\.entry.id))
      guard let file = files.first, try isDue(picture), let facts = try reader.xmp(file) else {
        continue
      }
      annotations.add(.init(facts, under: file.protection), to: picture)
      described.insert(picture.entry.id)
      if isReported { counted.insert(picture.entry.id) }
    }
    if isReported { report.withoutPicture += folder.xmp.count - used.count }
  }

  private func noteFaults(in folder: TakeoutFolder) {
    let json = folder.files.json.filter { folder.isGoogles || TakeoutNames.isSidecar($0.name) }
    for file in json + folder.files.xmp {
      guard let fault = reader.faults[file.entry.id] else { continue }
      report.unreadable += 1
      let path = folder.files.path.appending(file.name)
      notices.append(Message("'\(path)' is stored, but says nothing as a sidecar.", because: fault))
    }
  }
}
