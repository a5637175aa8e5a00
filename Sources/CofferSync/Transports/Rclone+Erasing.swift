import CofferSystem

extension Rclone {
  /// Has storage that would keep a deleted file in a trash, or hide it, let go of it.
  private static let forGood = [
    "--b2-hard-delete", "--drive-use-trash=false", "--jottacloud-hard-delete",
    "--sugarsync-hard-delete",
    "--yandex-hard-delete",
  ]

  /// Deletes files for good, as far as the storage and the person's rights there allow.
  func erase(_ paths: [String]) throws {
    let staging = try StagingFolder()
    defer { withExtendedLifetime(staging) {} }
    let exact = try staging.note(paths.map { $0 + "\n" }.joined())
    // An account may be allowed to trash and not to erase, which the ordinary deletion then does.
    let (_, failure) = try attempt(
      ["delete", "--no-traverse", "--files-from-raw=\(exact)"] + Self.forGood, [place])
    if failure != nil { try delete(paths) }
    guard try isBucket() else { return }
    // rclone lists an earlier version under the file's name with a date after it.
    let names = paths.filter { $0.utf8.allSatisfy(Self.isPlain) }
    guard !names.isEmpty else { return }
    _ = try attempt(["delete", "--s3-versions"] + names.map { "--include=/\($0)-v*" }, [place])
  }

  private func isBucket() throws -> Bool {
    let features = try run(["backend", "features"], [place])
    return features.filter { $0 > 0x20 }.includes(Array(#""BucketBased":true"#.utf8))
  }

  /// Whether it means itself in a pattern, as all that Coffer puts in a name does.
  private static func isPlain(_ byte: UInt8) -> Bool {
    "abcdefghijklmnopqrstuvwxyz0123456789/-".utf8.contains(byte)
  }
}
