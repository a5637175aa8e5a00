import CofferKit
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport

/// Someone who has only a recovery phrase, the oldest archive and a copy of a remote. Whatever has
/// happened between those two, they must get all that the remote holds.
struct Heir {
  private static let password = "inherited"

  let world: World

  /// Returns what went wrong.
  func run() throws -> [String] {
    let owner = world.seats[0].device
    let phrases = world.phrases.map(\.words)
    guard let phrase = phrases.first(where: { (try? owner.copy().store.recover(with: $0)) != nil })
    else { return [] }
    let way = world.ways(from: 0)[0]
    let (device, remote) = (TestDevice(), TestRemote(way.name, files: way.files))
    let vault =
      try restore(on: device, by: phrase, adding: remote)
      ?? device.store.join(Name(remote.name), remote, phrase: phrase, automatic: false) {
        Password(Self.password)
      }
    try vault.sync(remote)
    let due = try values(in: owner.copy().unlock(world.seats[0].password)) {
      $0.place == .live && !$0.isDeviceOnly
    }
    return try due.subtracting(values(in: vault) { _ in true }).sorted().map {
      "an heir lacks \($0)"
    }
  }

  /// Nil if no archive opens with the phrase, or the remote has to be joined.
  private func restore(on device: TestDevice, by phrase: RecoveryPhrase, adding remote: TestRemote)
    throws -> Vault?
  {
    guard let archive = world.archives.first else { return nil }
    try device.files.put(archive.bytes, at: "/archive")
    do {
      _ = try device.store.restore(
        archive: "/archive", recoveryPhrase: phrase.words.joined(separator: " "),
        newPassword: Password(Self.password))
      let vault = try device.unlock(Self.password)
      try vault.add(remote, password: Self.password)
      return vault
    } catch let error as CofferError
      where error.kind == .wrongPassword || error.reason == .remoteHasMovedOn
    { return nil }
  }

  private func values(in vault: Vault, where counts: (Sighting) -> Bool) throws -> Set<Int> {
    let all = try vault.opening(world.folderPasswords).vault.sightings()
    return Set(all.filter { $0.isWhole && counts($0) }.map(\.value))
  }
}
