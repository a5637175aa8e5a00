import CofferMedia

/// Finds pictures that were scaled or saved again from one another, by their likenesses.
enum LookAlikes {
  /// The most bits in which two likenesses may differ.
  private static let tolerance = 6
  /// With one band more than that, two that are alike have some band in common.
  private static let bands: [UInt64] = (0...tolerance).map { 0x1ff << (9 * $0) }
  /// A picture is compared with so many that share a band, lest a time-lapse take the square of its length.
  private static let mostRivals = 256

  private struct Band: Hashable {
    let mask: UInt64
    let bits: UInt64
  }

  /// Each member is like the first of its group, so no chain leads from one picture to another.
  static func groups(among copies: [Copy]) -> [[Copy]] {
    var groups: [[Copy]] = []
    var groupsByBand: [Band: [(likeness: UInt64, index: Int)]] = [:]
    for copy in copies where copy.isTile {
      guard let likeness = copy.facts.likeness else { continue }
      let own = bands.map { Band(mask: $0, bits: likeness & $0) }
      let rivals = own.lazy.flatMap { groupsByBand[$0]?.suffix(mostRivals) ?? [] }
      let match = rivals.first {
        ($0.likeness ^ likeness).nonzeroBitCount <= tolerance
          && mayBeOnePicture(groups[$0.index][0], copy)
      }
      if let match {
        groups[match.index].append(copy)
      } else {
        for band in own { groupsByBand[band, default: []].append((likeness, groups.count)) }
        groups.append([copy])
      }
    }
    return groups.filter { $0.count > 1 }
  }

  private static func mayBeOnePicture(_ first: Copy, _ second: Copy) -> Bool {
    let (a, b) = (first.facts, second.facts)
    guard first.protection == second.protection else { return false }
    // Two presses of the shutter are two pictures.
    if a.dating?.source == .camera, b.dating?.source == .camera,
      a.dating?.time.reading != b.dating?.time.reading
    {
      return false
    }
    let stretch = Double(a.width * b.height) / Double(b.width * a.height)
    return (0.97...1.03).contains(stretch)
  }
}
