/// A store's room, as one vault sees it. Sizes are in bytes.
public struct RoomReport: Hashable, Sendable, Codable {
  /// Where a vault keeps its blocks.
  public enum Standing: String, Sendable, Codable {
    /// Outside the room, where the disk shows that they are somebody's.
    case ordinary
    case discreet
    /// In the room, though nobody has said whether it must be hidden: it came with an upgrade, or
    /// was brought into a store that had another vault.
    case undecided
  }

  public enum Grade: String, Sendable, Codable {
    case good, fair, poor
  }

  public let size: Int
  /// What no vault has taken and is not filler.
  public let free: Int
  /// What this vault has in the room.
  public let used: Int
  /// What a vault that is not ordinary has outside the room.
  public let exposed: Int
  public let standing: Standing
  /// How often someone with the disk and another vault's password can guess right, at best, whether
  /// this vault is there: from 0.5, which is a coin's toss, to 1.
  public var guess: Double { Double(millionths) / 1e6 }
  /// The wire has only whole numbers.
  private let millionths: Int
  public let grade: Grade
  /// How much more it can store before it is poorly hidden, or the room is full.
  public let allowance: Int
  /// The size of room in which it would be well hidden, if it is not in this one.
  public let wantedSize: Int?

  package init(
    size: Int, free: Int, used: Int, exposed: Int, standing: Standing, guess: Double, grade: Grade,
    allowance: Int, wantedSize: Int?
  ) {
    (self.size, self.free, self.used, self.exposed) = (size, free, used, exposed)
    (self.standing, self.grade) = (standing, grade)
    millionths = Int((guess * 1e6).rounded())
    (self.allowance, self.wantedSize) = (allowance, wantedSize)
  }
}
