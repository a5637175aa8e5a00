import CofferKit
import CofferKitTestSupport
import CofferLedger
import CofferTestSupport

/// What a person can get at on one device. It is taken on a copy, so looking changes nothing.
struct Survey: Sendable {
  /// With the vault's password alone.
  let bare: [Sighting]
  /// With the passwords of folders too, and after taking locked folders out of the trash.
  private(set) var all: [Sighting]

  init(of device: TestDevice, ticket: Ticket, folderPasswords: [String]) throws {
    let copy = device.copy()
    copy.clock.isSynchronized = device.clock.isSynchronized
    let closed = try copy.store.open(ticket)
    bare = try closed.sightings()
    var vault = try closed.opening(folderPasswords).vault
    all = folderPasswords.isEmpty ? bare : try vault.sightings()
    guard !folderPasswords.isEmpty else { return }

    // What this device has kept may need an old password back before it opens.
    var tried: Set<String> = []
    while let folder = try vault.trash(recursively: true).first(where: {
      $0.isLocked && tried.insert("\($0.id) \($0.isInOwnTrash)").inserted
    }) {
      let place = folder.isInOwnTrash ? nil : ItemPath("restored \(tried.count)")
      do { try vault.restore(folder.byID, to: place) } catch let error as CofferError
        where error.kind != .failed
      {}
      vault = try vault.opening(folderPasswords).vault
      let known = Set(all.map { "\($0.id) \($0.value)" })
      for var new in try vault.sightings() where !known.contains("\(new.id) \(new.value)") {
        new.path = folder.path.appending(title: new.path.title)
        new.place = folder.isInOwnTrash ? .ownTrash : .trash
        all.append(new)
      }
    }
  }

  var values: Set<Int> { Set(all.map(\.value)) }
  var wholeValues: Set<Int> { Set(all.filter(\.isWhole).map(\.value)) }
}
