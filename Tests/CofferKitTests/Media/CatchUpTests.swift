import CofferCatalog
import CofferKitTestSupport
import CofferLedger
import CofferMedia
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit

struct CatchUpTests {
  let catchUp = CatchUp()
  let device = TestDevice()

  /// How many steps do any work, once the vault has been quiet for long enough.
  private func steps(in vault: Vault) throws -> Int {
    try (0..<5).count { _ in
      defer { device.clock.advance(by: CatchUp.quiet) }
      return try vault.perform(catchUp)
    }
  }

  /// The same device with a shell script for the worker for pictures, and no other.
  private func scripted(running script: String, in folder: TemporaryFolder) throws -> TestDevice {
    let greeting = #"printf "\\0\\0\\0\\1\\0" >&0"#
    try Script(in: folder.path)(
      "printf '%s\\n' '#!/bin/sh' '\(greeting)' '\(script)' > coffer-pictures; chmod +x *")
    var other = device
    other.adjust = { [path = folder.path] in $0.mediaWorker = MediaWorker.Settings(folder: path) }
    return other
  }

  @Test func itWaitsForQuietAndForALockedFolderToOpen() throws {
    let vault = try device.create()
    try vault.put(Studio.pdf("Diary"), at: "Private/a")
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    #expect(try !vault.perform(catchUp))
    device.clock.advance(by: CatchUp.quiet)
    try vault.put(Studio.pdf("Tenancy"), at: "b")
    #expect(try !vault.perform(catchUp))
    #expect(try steps(in: vault) == 2 && vault.found("tenancy") == ["b"])
    let blocks = device.blocks
    #expect(try steps(in: vault) == 0 && device.blocks == blocks)
    let opened = try vault.opened
    #expect(try steps(in: opened) == 2 && opened.found("diary") == ["Private/a"])
    #expect(try opened.verify().isSound)
  }

  @Test func aFileThatCrashesItsWorkerIsLeftUntilSomebodyAsks() throws {
    let folder = try TemporaryFolder()
    let vault = try scripted(running: "exit 1", in: folder).create()
    // That is its first setback.
    try vault.put(Studio.photo(), at: "file")
    var counts: [Int] = []
    for _ in 0..<3 {
      counts.append(try steps(in: vault))
      device.clock.advance(by: CatchUp.rest.file)
    }
    #expect(counts == [1, 1, 0])
    #expect(try device.open().perform(MakeThumbnails(again: false)).done == 1)
  }

  @Test func aStepHoldsNoBlocksWhileItWaitsAndEndsWhenAFolderLocks() throws {
    let folder = try TemporaryFolder()
    let plain = try scripted(running: ": > \(folder.path)/busy; exec /bin/sleep 100", in: folder)
      .create()
    try plain.put([1, 2, 3], at: "Private/file")
    try plain.protect(folder: "Private", with: PrivateFolder.password)
    let vault = try plain.opened
    _ = try vault.perform(catchUp)
    device.clock.advance(by: CatchUp.quiet)
    let step = Pipeline<Bool>()
    try step.submit { [catchUp] in try vault.perform(catchUp) }
    let busy = folder.path.appending("busy")
    #expect(try Deadline(in: .seconds(60)).wait { try DiskFiles().exists(busy) })
    #expect(try vault.catalog.whileBlocksAreIdle {})
    try vault.lock(folder: "Private")
    // Had it waited for the worker's end, it would have noted a setback.
    #expect(try step.next() == false)
    #expect(try vault.opened.record(at: "Private/file").notes.isEmpty)
  }

  @Test func itTakesNoRoomThatADiscreetVaultCannotSpare() throws {
    var roomy = device
    roomy.adjust = { $0.roomCount = 40 }
    let size = try roomy.create().heap.geometry.blockSize
    while try roomy.room.countFree() < 24 { try roomy.store.addCover(10 * size) }
    let hidden = try roomy.store.addVault(password: Password("hidden"))
    try hidden.acceptingPoorHiding().put(noise(hidden.room().allowance + 1), at: "file")
    let error = failure { try steps(in: hidden.acceptingPoorHiding()) }
    #expect(try error?.message.remedies == [.growRoom] && hidden.record(at: "file").notes.isEmpty)
  }

  @Test func aNoteOnAnOrdinaryFileLeavesItsRowQuickToRead() throws {
    let vault = try device.create()
    try vault.put([1, 2, 3], at: "file")
    try vault.picture("picture")
    #expect(try steps(in: vault) > 0)
    let notes = try (["file", "picture"] as [ItemPath]).map {
      try vault.record(at: $0).notes[0].findings
    }
    #expect(notes.map { Findings.hasFacts(encoded: $0.encoded[...]) } == [false, true])
    #expect(try device.open().tiles() == ["picture"])
  }
}
