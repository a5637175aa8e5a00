import CofferBlocks

/// The blocks of filler whose names tell of a vault's changes of key.
///
/// A *sign* says that an epoch has been replaced, and only a holder of that epoch's key can name it. So
/// whoever is left with an earlier key cannot stop the devices that have a later one.
package struct Signs: Sendable {
  /// What a place says of the present key.
  package enum Verdict: Equatable, Sendable {
    case current
    /// These beacons are of a key that was made without this one: by a device that had not heard of
    /// it, or by a thief.
    case rivalled([BlockName])
    case replaced
  }

  /// The sign of the present epoch. Where it is, nothing more may be written.
  package let stop: BlockName
  /// What every store and remote of the vault has: the signs of the earlier epochs, and the beacons.
  package let own: [BlockName]
  private let keys: BlockKeys
  private let isOfFormat1: Bool

  package init(of keyring: Keyring, _ keys: BlockKeys) {
    let signs = keyring.marks.map(keys.sign)
    (stop, own) = (signs[0], signs.dropFirst() + Self.beacons(of: keyring, keys))
    (self.keys, isOfFormat1) = (keys, keyring.isOfFormat1)
  }

  package func verdict(among names: some Collection<BlockName>) -> Verdict {
    if names.contains(stop) { return .replaced }
    let beacons = unknownBeacons(among: names)
    if beacons.isEmpty { return .current }
    // Format 1 leaves only beacons when it replaces a key.
    return isOfFormat1 ? .replaced : .rivalled(beacons)
  }

  /// Those of epochs that these keys lack.
  package func unknownBeacons(among names: some Sequence<BlockName>) -> [BlockName] {
    names.filter { keys.isBeacon($0) && !own.contains($0) }
  }

  private static func beacons(of keyring: Keyring, _ keys: BlockKeys) -> [BlockName] {
    let formats = keyring.formats
    let own = formats.dropLast().flatMap { epoch, isFormat1 in
      isFormat1 ? keys.beaconsOfFormat1(of: epoch) : [keys.beacon(of: epoch)]
    }
    // One pair stops a device that still writes format 1, however many epochs follow.
    let isMixed = Set(formats.map(\.isFormat1)).count > 1
    return own + (isMixed ? keys.beaconsOfFormat1(of: .zero) : [])
  }

  package func recognizes(_ name: BlockName) -> Bool {
    name == stop || own.contains(name) || keys.isBeacon(name)
  }
}
