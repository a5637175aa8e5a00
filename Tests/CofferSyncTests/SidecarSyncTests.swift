import CofferKitTestSupport
import CofferSystem
import Testing

@testable import CofferKit

/// Each starts with a picture and its sidecar on two devices, neither of which has applied it.
struct SidecarSyncTests {
  static let password = Password("folder password")

  private func pair(isLocked: Bool) throws -> Pair {
    var pair = try Pair()
    try pair.a.picture("T/a.jpg")
    let more = #""description": "Lake", "favorited": true,"#
    try pair.a.put(SampleTakeout.sidecar("a.jpg", taken: 86_400, more), at: "T/a.jpg.json")
    if isLocked { try pair.a.protect(folder: "T", with: Self.password) }
    try pair.meet()
    guard isLocked else { return pair }
    pair.a = try pair.a.proceed(OpenFolders(with: Self.password))
    pair.b = try pair.b.proceed(OpenFolders(with: Self.password))
    return pair
  }

  @Test(arguments: [false, true])
  func twoDevicesApplyItAlikeAndWhatOneRemovesStaysRemoved(isLocked: Bool) throws {
    let pair = try pair(isLocked: isLocked)
    for vault in [pair.a, pair.b] { #expect(try vault.perform(ApplySidecars()) == 1) }
    try pair.a.edit("T/a.jpg", [.favorite(false)])
    try pair.meet()
    #expect(try pair.b.described() == ["T/a.jpg": "1970-01-02T00:00:00Z | Lake"])
    #expect(try pair.a.conflicts().isEmpty && pair.b.conflicts().isEmpty)
  }

  @Test(arguments: [false, true])
  func itYieldsToWhatAPersonHasSetElsewhere(isLocked: Bool) throws {
    let pair = try pair(isLocked: isLocked)
    try pair.b.edit("T/a.jpg", [.field("notes", "Mine"), .favorite(true)])
    try pair.b.edit("T/a.jpg", [.favorite(false)])
    #expect(try pair.a.perform(ApplySidecars()) == 1)
    try pair.meet()
    #expect(try pair.a.described() == ["T/a.jpg": "1970-01-02T00:00:00Z | Mine"])
    #expect(try pair.a.conflicts().isEmpty && pair.b.conflicts().isEmpty)
  }

  @Test(arguments: [false, true], ["T/a.jpg", "T"])
  func itBringsNothingBack(isLocked: Bool, path: String) throws {
    for isForGood in [false, true] {
      let pair = try pair(isLocked: isLocked)
      try pair.b.remove([ItemPath(path)], recursively: true, purging: isForGood)
      let paths = try pair.b.paths()
      #expect(try pair.a.perform(ApplySidecars()) == 1)
      try pair.meet()
      #expect(try pair.a.paths() == paths && pair.b.paths() == paths)
    }
  }
}
