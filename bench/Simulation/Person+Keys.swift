import CofferKit
import CofferKitTestSupport
import CofferSync
import CofferSystem
import CofferTestSupport

/// The steps that take a password: locks, the vault's own keys, and archives.
extension Person {
  mutating func changeLock() throws {
    let new = "folder \(step.number)"
    guard step.act != .protect else {
      let path = step.folder.isEmpty ? "f\(random.number(below: 3))" : step.folder
      subject = path
      world.give(new, on: step.device)
      try vault.makeFolder(ItemPath(path))
      try vault.protect(folder: ItemPath(path), with: Password(new))
      return
    }
    // One that has given up its lock may still have items under it.
    let folders = try vault.items(recursively: true).filter {
      $0.type == .folder && ($0.isProtected || step.act == .unprotect)
    }
    guard
      let item = pick(
        folders.contains(where: \.isProtected) && step.path == nil
          ? folders.filter(\.isProtected) : folders)
    else { return }
    if step.act == .unprotect { _ = try willChange(item) } else { world.give(new, on: step.device) }
    for old in world.folderPasswords where old != new {
      do {
        world.give(old, on: step.device)
        return try step.act == .unprotect
          ? vault.unprotect(folder: item.byID, with: Password(old))
          : vault.changePassword(ofFolder: item.byID, from: Password(old), to: Password(new))
      } catch let error as CofferError where error.kind == .wrongPassword {}
    }
  }

  mutating func changeKeys() throws {
    guard step.act != .phrase else {
      let phrase = random.number(below: 4) == 0 ? nil : RecoveryPhrase()
      world.phrases.append((phrase, step.device, isSet: false))
      try vault.perform(SetRecoveryPhrase(phrase))
      world.phrases[world.phrases.count - 1].isSet = true
      return
    }
    let new = "password \(step.number)"
    world.passwords.append(new)
    if step.act == .rotate {
      world.hasRotated = true
      world.seats[step.device].vault = try vault.rotateKey(newPassword: Password(new))
    } else {
      try vault.changePassword(to: Password(new))
    }
    world.seats[step.device].password = new
  }

  mutating func useArchive() throws {
    let password = Password("archive")
    guard step.act == .restore else {
      var bytes: [UInt8] = []
      _ = try vault.perform(
        WritePortableArchive(under: password, withDeviceOnly: random.number(below: 2) == 0)
      ) {
        bytes += $0
      }
      return world.archives.append(
        (bytes, world.seen(on: step.device).filter { $0.place != .ownTrash }))
    }
    guard !world.archives.isEmpty else { return }
    let (archive, index) = (world.archives[random.number(below: world.archives.count)], step.device)
    world.model.mark(archive.seen.filter { $0.fades == nil }) { $0.wasRestored = true }
    world.model.mark(archive.seen.filter(\.isDeviceOnly)) { $0.takenOn.insert(index) }
    try device.files.put(archive.bytes, at: "/archive")
    let own = Password(world.seats[index].password)
    _ = try device.store.restore(
      device.store.openArchive(at: "/archive") { password },
      RestorePasswords(present: { own }, new: { _ in own }))
  }
}
