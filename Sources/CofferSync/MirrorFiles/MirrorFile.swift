import CofferCrypto
import CofferModel
import CofferSystem

/// A file that other programs write too, and the copies that appear beside it.
package struct MirrorFile {
  /// A file in its folder.
  package struct Neighbour: Equatable {
    package let name: Name
    /// Changes when the file does.
    package let version: String
  }

  /// A database is read whole, on a phone too.
  package static let sizeLimit = 256 << 20

  package let name: Name
  private let folder: any MirrorFolder
  /// In the names of drafts: a new file before it takes its name, and an old one that has stepped aside.
  private let draftMark: [UInt8]

  /// - Parameter owner: Tells this writer's drafts from those of others.
  package init(_ target: Target, owner: Identifier, files: any FileLayer, until stop: Cancellation)
  {
    switch target {
    case .folder(let written):
      // A link is to stay one.
      let path = (try? files.resolve(written)) ?? written
      (name, folder) = (Name(path.name), DiskMirrorFolder(path: path.parent, files: files))
    case .rclone(let place):
      let end =
        place.lastIndex { $0 == "/" || $0 == ":" }.map(place.index(after:)) ?? place.startIndex
      name = Name(String(place[end...]))
      folder = RcloneMirrorFolder(rclone: Rclone(place: String(place[..<end]), stop: stop))
    }
    draftMark = Array(".coffer-\(owner.description.prefix(8))-".utf8)
  }

  /// The file, if it is there, and what may be copies of it: sync programs add to the name before its
  /// ending. Throws if the folder is out of reach.
  package func list() throws -> (own: Neighbour?, copies: [Neighbour]) {
    let dot = name.bytes.dropFirst().lastIndex(of: UInt8(ascii: ".")) ?? name.bytes.endIndex
    let (stem, ending) = (name.bytes[..<dot], name.bytes[dot...])
    let all = try folder.list { other in
      isDraft(other) || other.bytes.starts(with: stem) && Array(other.bytes).includes(Array(ending))
    }
    return (
      all.first { $0.name == name }, all.filter { $0.name != name }.sorted { $0.name < $1.name }
    )
  }

  package func isDraft(_ name: Name) -> Bool { Array(name.bytes).includes(draftMark) }

  /// Nil if it is not there.
  package func read(_ name: Name) throws -> [UInt8]? { try folder.read(name) }

  /// Puts a copy beside the file, where ``list()`` finds it.
  package func keepAsDraft(_ bytes: [UInt8]) throws {
    try folder.write(bytes, to: newDraft(), like: name)
  }

  package func remove(draft name: Name) throws { try folder.remove(name) }

  /// Puts `new` in its place, whole. Returns false if it is no longer `old`. What it was instead is then in
  /// its place, or if that has changed yet again, beside it as a draft.
  package func replace(_ old: [UInt8]?, by new: [UInt8]) throws -> Bool {
    guard new.count <= Self.sizeLimit else { throw Self.tooLarge }
    do {
      return try folder.replaceDirectly(name, which: old, by: new) ?? swap(old, for: new)
    } catch let error as SystemError where error.isMissing {
      // The file has gone, or another process has taken the draft for a leftover.
      return false
    }
  }

  /// The two change places, so that what was saved at the last moment is still there to be seen, and put
  /// back. If this is cut short, it stays as a draft, and is read as a copy.
  private func swap(_ old: [UInt8]?, for new: [UInt8]) throws -> Bool {
    let draft = newDraft()
    try folder.write(new, to: draft, like: name)
    guard try read(name) == old else {
      try folder.remove(draft)
      return false
    }
    let aside = try folder.swap(draft, with: name, spare: newDraft())
    guard let displaced = try read(aside) else { return true }
    guard displaced != old else {
      try folder.remove(aside)
      return true
    }
    let back = try folder.swap(aside, with: name, spare: newDraft())
    if try read(back) == new { try folder.remove(back) }
    return false
  }

  private func newDraft() -> Name { Name(draftMark + "\(Identifier.random()).tmp".utf8) }

  static let tooLarge = CofferError(
    .invalid,
    "A mirror may have at most \(sizeLimit >> 20) MiB. Take attachments out of it, or mirror a smaller folder."
  )
}

protocol MirrorFolder {
  func list(where isWanted: (Name) -> Bool) throws -> [MirrorFile.Neighbour]
  func read(_ name: Name) throws -> [UInt8]?
  func remove(_ name: Name) throws
  func write(_ bytes: [UInt8], to draft: Name, like model: Name) throws

  /// Nil if it is to go through a draft.
  func replaceDirectly(_ name: Name, which old: [UInt8]?, by new: [UInt8]) throws -> Bool?

  /// Gives a draft the name. Returns where the file is that had it, which is a draft too.
  func swap(_ draft: Name, with name: Name, spare: Name) throws -> Name
}
