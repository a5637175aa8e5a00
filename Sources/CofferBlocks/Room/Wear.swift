import CofferCrypto
import CofferSystem

/// Has the folders of a next tree look used, where they are to be kept for many uses.
///
/// On the disk, an ext4 folder has a gap where a name was, gives the first gap to the next name,
/// and counts its changes. So new folders get gaps, and their files go round as a vault's do. The
/// numbers are geometric, which makes a few more about as likely.
struct Wear {
  /// Places for names that go again.
  let gaps: Set<String>
  private let room: Room

  init(in room: Room, beside places: [String]) {
    func gaps(in folder: String, digits: Int, capacity: Int) -> [String] {
      let count = places.count { $0.hasPrefix("\(folder)/") }
      let wanted = Random.geometric(mean: max(2, count / 2))
      return (0..<max(0, min(wanted, capacity - count))).map { _ in
        "\(folder)/\(Random.bytes(digits / 2).hex)"
      }
    }
    self.room = room
    // So many names of that length fit in 4 KiB.
    self.gaps = Set(
      Room.shards.flatMap { gaps(in: $0, digits: 64, capacity: 56) }
        + gaps(in: Room.spare, digits: 16, capacity: 169))
  }

  /// False if the place is not one of the gaps.
  func holdGap(at place: String) throws -> Bool {
    guard gaps.contains(place) else { return false }
    try room.files.link(room.path(of: .busy), as: room.nextTree.appending(place))
    return true
  }

  func finish(among places: [String]) throws {
    // These go round too and leave last, as the spares do that a vault keeps.
    let late = Set(gaps.shuffled().prefix(Random.geometric(mean: 24)))
    try remove(gaps.subtracting(late))
    let moving = (places.filter { $0.contains("/") } + late).map(room.nextTree.appending)
    for _ in 0..<Random.geometric(mean: moving.count) {
      guard let path = moving.randomElement() else { break }
      let used = room.nextTree.appending("\(Room.used)/\(Room.randomName())")
      try room.files.rename(path, to: used)
      try room.files.rename(used, to: path)
    }
    try remove(late)
  }

  private func remove(_ gaps: Set<String>) throws {
    for gap in gaps { try room.files.remove(room.nextTree.appending(gap)) }
  }
}
