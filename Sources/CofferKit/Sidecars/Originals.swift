import CofferBlocks
import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// The pictures of one Takeout of which an album may hold a copy. A copy has its original's name, but
/// perhaps another number.
struct Originals {
  private struct Key: Hashable {
    let name: [UInt8]
    let size: Int

    init(_ name: Name, size: Int) {
      let parts = FileName(name)
      (self.name, self.size) = (Array(parts.stem + parts.suffix), size)
    }
  }

  private var pictures: [Key: [(folder: ItemPath, file: PictureFolder.File)]] = [:]

  /// Leaves out those that are in Google's trash.
  mutating func add(_ folder: TakeoutFolder, reader: SidecarReader) throws {
    guard folder.isGoogles else { return }
    for (picture, sidecar) in zip(folder.files.pictures, try folder.sidecars(reader: reader)) {
      guard try sidecar.flatMap(reader.sidecar)?.isTrashed != true, let size = try picture.size
      else { continue }
      pictures[Key(picture.name, size: size), default: []].append((folder.files.path, picture))
    }
  }

  /// Those in other folders that a file may be a copy of. One that is protected otherwise is none.
  func candidates(for path: ItemPath, size: Int, protection: Protection) -> [PictureFolder.File] {
    (pictures[Key(path.names.last ?? "", size: size)] ?? [])
      .filter { $0.folder != path.parent && $0.file.protection.isAlike(protection) }.map(\.file)
  }
}

extension PictureFolder.File {
  var size: Int? {
    get throws {
      let record = try entry.record
      return try record[Field.content].map { try record.file(in: $0).stream.size }
    }
  }
}

extension StreamReader {
  /// The same as ``matches(_:_:meter:)``, but a file that is damaged is the same as no other.
  func isSoundCopy(_ file: StoredFile, of source: Source, meter: Meter?) throws -> Bool {
    do { return try reading("It") { try matches(file, source, meter: meter) } } catch let error
      as CofferError where error.kind == .damaged
    { return false }
  }
}
