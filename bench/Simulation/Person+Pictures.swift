import CofferKit
import CofferKitTestSupport
import CofferMedia
import CofferTestSupport

/// Steps that put pictures in order. Any file passes for a picture, once a note says that it is one.
extension Person {
  mutating func arrange() throws {
    let all = try vault.items(recursively: true).filter { [.file, .folder].contains($0.type) }
    guard let chosen = pick(all) else { return }
    let files = all.filter {
      $0.type == .file && $0.path.plain.names.starts(with: chosen.path.plain.names)
    }
    for file in files { try makePicture(of: file) }
    _ = try willChange(chosen)
    let album = "a\(random.number(below: 2))"
    let changes: [[PictureChange]] = [
      [.album(album, isPresent: true)], [.cover(of: album), .turn(degrees: 90)],
      [.album(album, isPresent: false), .shift(seconds: step.number)],
    ]
    try vault.perform(
      ChangePictures([chosen.byID], changes[step.path == nil ? random.number(below: 3) : 0]))
  }

  mutating func renameAlbum() throws {
    guard let album = try vault.perform(ListAlbums()).first else { return }
    for member in try vault.perform(ListAlbumFiles(album.name)) { _ = try willChange(member) }
    let name = [nil, "a0", "a1", "a2"][random.number(below: 4)]
    try vault.perform(RenameAlbum(album.name, to: name))
  }

  /// The other copy goes to the trash. The one that stays has to outlast another device's opposite choice.
  mutating func keepOneCopy() throws {
    let files = try vault.items(recursively: true).filter { $0.type == .file }.sortedByPath
    guard files.count > 1, let keeper = pick(files) else { return }
    let other = files.filter { $0.id != keeper.id }[random.number(below: files.count - 1)]
    for file in [keeper, other] { try makePicture(of: file) }
    let (own, taken) = (try willChange(keeper), try willChange(other))
    // A choice that is refused must leave the model as strict as it was.
    let before = world.model
    world.model.willDelete(taken, on: step.device, forGood: false)
    world.model.join(own + taken)
    do { try vault.perform(KeepOneCopy(keeper.byID, trashing: [other.byID])) } catch let error
      as CofferError where error.kind == .conflict
    {
      world.model = before
      throw error
    } catch let error as CofferError where error.kind == .damaged && !own.allSatisfy(\.isWhole) {
      world.model = before
      throw Pass()
    }
  }

  private func makePicture(of file: Item) throws {
    if file.media == nil { try vault.note(.made(), on: file.byID) }
  }
}
