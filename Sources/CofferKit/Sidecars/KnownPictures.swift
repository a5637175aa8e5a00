import CofferBlocks
import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// The pictures that some folders side by side have, and have had. Its user holds the blocks lock.
final class KnownPictures {
  private typealias Held = (folder: ItemPath, file: PictureFolder.File)

  let seen: SeenPictures
  private let vault: Vault
  private let reader: StreamReader
  private var unread: [Int: [Held]] = [:]
  private var sizes: Set<Int> = []
  private var sound: [PictureDigest: [Held]] = [:]
  private var damaged: [Int: [Held]] = [:]

  init(in paths: Set<ItemPath>, of tree: Tree, in vault: Vault) throws {
    (self.vault, reader) = (vault, vault.catalog.reader())
    seen = try SeenPictures(in: paths, of: tree)
    for path in paths {
      for file in PictureFolder(at: path, in: tree).pictures {
        if let size = try file.size { unread[size, default: []].append((path, file)) }
      }
    }
    sizes = Set(unread.keys)
  }

  /// If not, a file of that size need not be read to know that it is new.
  func hasPicture(ofSize size: Int) -> Bool {
    sizes.contains(size) || seen.hasPicture(ofSize: size)
  }

  /// How each of the pictures that come to one folder stands. No two are known by one name.
  ///
  /// - Parameter protection: What they would get there.
  func standings(
    of pictures: [(name: Name, digest: PictureDigest?)], in folder: ItemPath,
    under protection: Protection
  ) throws -> [Namesakes.Picture] {
    let twins = try pictures.map { picture in
      try picture.digest.map { try names(of: $0, called: picture.name, in: folder) } ?? []
    }
    var claimed = Set(zip(pictures, twins).filter { $1.contains($0.name) }.map(\.0.name))
    return zip(pictures, twins).map { picture, twins in
      let name = picture.name
      if twins.contains(name) { return .init(name: name, standing: .known(as: name)) }
      if let twin = twins.first(where: { claimed.insert($0).inserted }) {
        return .init(name: name, standing: .known(as: twin))
      }
      guard let digest = picture.digest else { return .init(name: name) }
      let path = folder.appending(name)
      if hasGone(digest, from: path, under: protection) {
        return .init(name: name, standing: .gone)
      }
      let isCopy = seen.has(digest, at: path) && claimed.insert(name).inserted
      return .init(name: name, standing: isCopy ? .known(as: name) : .new)
    }
  }

  /// One that cannot be read passes for the picture if it has its name and size.
  private func names(of picture: PictureDigest, called name: Name, in folder: ItemPath) throws
    -> [Name]
  {
    for held in unread.removeValue(forKey: picture.size) ?? [] {
      try vault.monitor.cancellation.check()
      if let digest = try PictureDigest(vault.content(of: held.file), with: reader) {
        sound[digest, default: []].append(held)
      } else {
        damaged[picture.size, default: []].append(held)
      }
    }
    let all =
      sound[picture, default: []]
      + damaged[picture.size, default: []].filter { $0.file.name == name }
    return all.filter { $0.folder == folder }.map(\.file.name)
  }

  /// An album's copy has gone once there is no original left that it would be taken for.
  private func hasGone(_ picture: PictureDigest, from path: ItemPath, under protection: Protection)
    -> Bool
  {
    guard seen.has(picture) else { return false }
    let folder = path.parent
    if TakeoutNames.isYearFolder(folder.names.last ?? ""), seen.has(picture, in: folder) {
      return true
    }
    let stem = FileName(path.names.last ?? "").stem
    return !(sound[picture, default: []] + damaged[picture.size, default: []]).contains { held in
      seen.has(picture, in: held.folder) && protection.isAsStrong(as: held.file.protection)
        && (FileName(held.file.name).stem == stem || !seen.has(picture, in: folder))
    }
  }
}
