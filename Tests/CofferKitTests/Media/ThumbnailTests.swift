import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

/// Thumbnails, as one more thing that the store has to keep.
struct ThumbnailTests {
  let device = TestDevice()
  let vault: Vault
  let photo: [UInt8]

  init() throws { (vault, photo) = (try device.create(), try Studio.photo()) }

  /// The same vault, with a shell script for its worker, or with none.
  private func withWorker(_ script: String?, _ body: (Vault) throws -> Void) throws -> String {
    let folder = try TemporaryFolder()
    if let script {
      let greeting = #"printf "\\0\\0\\0\\1\\0" >&0"#
      try Script(in: folder.path)(
        "printf '%s\\n' '#!/bin/sh' '\(greeting)' '\(script)' > coffer-pictures; chmod +x *")
    }
    var other = device
    other.adjust = {
      $0.mediaWorker = MediaWorker.Settings(folder: folder.path)
      if script?.contains("sleep") == true { $0.mediaWorker?.patience = .seconds(2) }
    }
    return try other.open().notices(during: body)
  }

  @Test(
    arguments: [
      (nil, "Check that it is installed, with libvips"), ("exit 1", "crashed on it"),
      ("exec /bin/sleep 100", "took too long"), ("exec /usr/bin/yes >&0", "crashed on it"),
    ] as [(String?, String)])
  func aFileIsStoredWhateverTheWorkerDoesAndCatchesUp(script: String?, notice: String) throws {
    #expect(try withWorker(script) { try $0.put(photo, at: "file") }.contains(notice))
    #expect(try vault.bytes(of: "file") == photo && vault.thumbnail() == nil)
    let before = try vault.item(at: "file")
    device.clock.advance(seconds: 100)
    #expect(try vault.perform(MakeThumbnails(again: false)).done == 1 && vault.thumbnail() != nil)
    #expect(try vault.item(at: "file").modified == before.modified)
    #expect(try vault.history(of: "file", reveal: false).count == 1)
    let blocks = device.blocks
    #expect(try vault.perform(MakeThumbnails(again: false)).done == 0 && device.blocks == blocks)
  }

  @Test func twoDevicesThatCatchUpKeepOneThumbnailAndADeleteStands() throws {
    _ = try withWorker(nil) {
      for path in ["file", "gone"] as [ItemPath] { try $0.put(photo, at: path) }
    }
    let other = device.copy()
    try vault.remove(["gone"])
    for side in [device, other] { _ = try side.open().perform(MakeThumbnails(again: false)) }
    try device.overlay(other)
    let merged = try device.open()
    #expect(try merged.paths() == ["file"] && merged.item(at: "file").conflicts.isEmpty)
    #expect(try merged.record(at: "file").streams.count == 2 && merged.thumbnail() != nil)
    #expect(try merged.verify().isSound)
  }

  @Test func itSurvivesCompactingAndGoesWithAPurge() throws {
    for path in ["file", "a", "b", "c"] as [ItemPath] { try vault.media(photo, at: path) }
    let (thumbnail, id) = (try vault.thumbnail(), try vault.item(at: "file").id)
    #expect(try vault.compact() > 0 && device.open().thumbnail() == thumbnail)
    for path in ["file", "a", "b", "c"] as [ItemPath] { try vault.remove([path], purging: true) }
    _ = try vault.compact()
    #expect(
      try vault.perform(GetThumbnails(of: [id, "no id"])) == [nil, nil]
        && vault.files(.data).isEmpty)
  }

  @Test func damageToOneIsReportedAndRepaired() throws {
    try vault.media(photo)
    let thumbnail = try vault.thumbnail()
    let file = try vault.storage.open(vault.catalog.read { try $0.item("file") }).file(
      attachment: nil, at: .top)
    try device.files.remove(vault.heap.path(of: #require(file.derived?.blocks.first)))
    #expect(try vault.thumbnail() == nil)
    let (before, after) = try vault.repair()
    #expect(before.faults.map(\.isRepairable) == [true] && before.losses.isEmpty && after.isSound)
    #expect(try vault.thumbnail() == thumbnail)
  }

  @Test func aLockedFolderHidesItUnderANewKey() throws {
    try vault.media(photo, at: "Private/file")
    let (thumbnail, old) = (
      try vault.thumbnail("Private/file"), try vault.files(of: "Private/file")
    )
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    let opened = try vault.opened
    let id = try opened.item(at: "Private/file").id
    #expect(try opened.perform(GetThumbnails(of: [id])) == [thumbnail])
    #expect(try opened.tiles(in: "Private") == ["file"] && opened.tiles().isEmpty)
    #expect(try Set(opened.files(of: "Private/file")).isDisjoint(with: old))
    try opened.media(photo, at: "Private/new")
    #expect(try vault.perform(GetThumbnails(of: [id])) == [nil] && vault.tiles().isEmpty)
    #expect(try opened.verify().isSound)
  }

  @Test func noBlockHoldsItInTheClear() throws {
    try vault.media(Studio.photo(pairing: "canary-identifier"))
    let secrets = [Array(try #require(try vault.thumbnail()).suffix(24)), Array("canary".utf8)]
    for bytes in device.files.snapshot().values {
      #expect(!secrets.contains(where: bytes.includes))
    }
  }
}
