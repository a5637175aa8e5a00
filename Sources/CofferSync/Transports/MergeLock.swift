import CofferCrypto
import CofferModel
import CofferSystem

/// Lets one device at a time merge a remote's folders. Two that merged a pair in opposite
/// directions would each put the other's choice in the trash.
///
/// A device leaves an empty file at the top of the remote, and goes ahead once it sees no other.
struct MergeLock {
  private static let prefix = "merging-"
  /// After this long, a claim is taken for that of a device that was cut off. If that device is
  /// still at work, the folders that it fills are the larger by now, and rclone keeps the larger.
  private static let patience = Duration.seconds(60)

  let rclone: Rclone
  private let claim = Self.prefix + Identifier.random().description

  init(rclone: Rclone) { self.rclone = rclone }

  func holding<Result>(_ body: () throws -> Result) throws -> Result {
    defer { try? rclone.delete([claim]) }
    try acquire()
    return try body()
  }

  private func acquire() throws {
    let clock = SystemClock()
    let start = clock.uptime
    var isClaimed = false
    while true {
      let others = try otherClaims()
      if others.isEmpty && isClaimed { return }
      if others.isEmpty {
        try stake()
        isClaimed = true
      } else if clock.uptime - start > Self.patience {
        try rclone.delete(others)
        return try stake()
      } else if isClaimed && others.contains(where: { $0 < claim }) {
        try rclone.delete([claim])
        isClaimed = false
      } else {
        Readiness.wait(for: [], patience: .milliseconds(500))
      }
    }
  }

  private func stake() throws {
    let staging = try StagingFolder()
    try staging.add([], at: claim)
    try rclone.upload(staging)
  }

  private func otherClaims() throws -> [String] {
    try rclone.list(rclone.place, depth: 1).files.map(\.path).filter {
      $0 != claim && $0.hasPrefix(Self.prefix)
        && Identifier(hex: $0.utf8.dropFirst(Self.prefix.utf8.count)) != nil
    }
  }
}
