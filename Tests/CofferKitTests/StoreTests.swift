import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferLedger
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

struct StoreTests {
  let device = TestDevice()

  @Test func passwordsAreNormalisedAndNeverCutShort() throws {
    let long = String(repeating: "x", count: 198)
    try device.create("\u{e9}\(long)1")
    _ = try device.unlock("e\u{301}\(long)1")
    for wrong in ["\u{e9}\(long)2", "", String(repeating: "x", count: 5000)] {
      #expect(failure { try device.unlock(wrong) }?.kind == .wrongPassword)
    }
  }

  @Test func badPasswordsAndTakenPlacesAreRefused() throws {
    #expect(failure { try device.unlock() }?.kind == .notFound)
    #expect(failure { try device.create("") }?.kind == .invalid)
    #expect(device.files.paths().isEmpty)
    let vault = try device.create()
    #expect(failure { try device.create("other") }?.kind == .conflict)
    #expect(
      failure { try vault.changePassword(to: Password(TestDevice.password)) }?.kind == .conflict)
  }

  @Test func anotherDeviceNeedsTheSecretKey() throws {
    let words = try device.create().secretKey.words.joined(separator: " ")
    let other = TestDevice()
    try other.overlay(device)
    let error = try #require(failure { try other.unlock() })
    #expect(error.kind == .locked && error.message.remedies == [.restoreSecretKey])
    let stranger = try TestDevice().create().secretKey
    #expect(failure { try other.store.remember(stranger) }?.kind == .wrongPassword)
    _ = try other.store.unlock(
      with: Password(TestDevice.password), secretKey: SecretKey(words: words))
    #expect(other.files.paths(under: "/state").isEmpty)
    try other.store.remember(SecretKey(words: words))
    #expect(try other.unlock().verify().isSound)
  }

  @Test func aDamagedKeystoreIsMendedByTheWords() throws {
    let key = try device.create().secretKey
    let stored = device.files.paths(under: "/state").first {
      $0.name.starts(with: "secret-key".utf8)
    }
    try device.files.flipByte(of: #require(stored), at: 0)
    #expect(failure { try device.unlock() }?.kind == .damaged)
    try device.store.remember(key)
    #expect(try device.unlock().verify().isSound)
  }

  private func expectFixedTimes() throws {
    let files = device.files.paths(under: TestDevice.folder)
    for path in Set(files + files.map(\.parent) + ["/store/blocks"]) {
      #expect(try device.files.status(of: path, followingLinks: false)?.modified == Heap.fixedTime)
    }
  }

  @Test func theStoreShowsNothingButItsSize() throws {
    let vault = try device.create()
    try vault.add("CANARY/CANARY", [.username("CANARY"), .secret("CANARY"), .addTag("CANARY")])
    for name in ["a", "b"] { try vault.put([UInt8](repeating: 0, count: 3000), at: ItemPath(name)) }
    try vault.fold()
    // Earlier blocks count too: a moved extent must not be recognisable.
    var all = device.files.snapshot(under: "/store/blocks")
    try vault.compact()
    try vault.changePassword(to: Password("CANARY"))
    all.merge(device.files.snapshot(under: "/store/blocks")) { $1 }
    try expectFixedTimes()
    #expect(Set(all.values.map(\.count)) == [16 << 10])
    for bytes in device.files.snapshot().values { #expect(!bytes.includes(Array("CANARY".utf8))) }
    // Any run of 32 bytes that repeats has 8 in it that start at a multiple of 8 in one place.
    var seen: Set<UInt64> = []
    var repeats = 0
    for bytes in all.values {
      bytes.withUnsafeBytes { raw in
        var offset = 0
        while offset <= raw.count - 8 {
          let word = raw.loadUnaligned(fromByteOffset: offset, as: UInt64.self)
          if offset % 8 == 0 ? !seen.insert(word).inserted : seen.contains(word) { repeats += 1 }
          offset += 1
        }
      }
    }
    #expect(repeats == 0 && seen.count > 20_000)
  }

  @Test func compactNeverRemovesWhatItDoesNotRecognise() throws {
    var covered = device
    covered.adjust = { $0.roomCount = 5 }
    let vault = try covered.create()
    let keys = try device.store.keys(of: vault.keyed.ticket(for: Password("second").bytes))
    try vault.heap.writing(Monitor()) {
      let storage = Storage(heap: vault.heap, keyring: Keyring(), cipher: .preferred)
      try device.store.createVault(from: Ledger(in: storage), with: keys, stamp: .zero, $0)
    }
    let second = try device.unlock("second")
    try second.put(noise(20_000), at: "theirs")
    try device.files.put([1], at: "/store/blocks/00/stranger")
    let foreign = try Set(device.blocks).subtracting(vault.files(.root) + vault.files(.slot))
    try vault.put(noise(40_000), at: "mine")
    try vault.withoutReclaiming { try vault.remove(["mine"], purging: true) }
    #expect(try vault.compact() == 3 * 16 << 10)
    #expect(
      try foreign.count == 7 + device.room.blockNames().count && foreign.isSubset(of: device.blocks)
    )
    #expect(try second.bytes(of: "theirs") == noise(20_000))
    #expect(failure { try vault.changePassword(to: Password("second")) }?.kind == .conflict)
  }

  @Test(arguments: [false, true])
  func whatIsPurgedIsInNoBlockEvenWithTheKeys(isFolded: Bool) throws {
    let vault = try device.create()
    try vault.add("other", [.username("SURVIVOR")])
    try vault.add("doomed", [.username("CANARY"), .secret("first")])
    try vault.put(noise(100), at: "file")
    if isFolded { try vault.fold() }
    try vault.edit("doomed", [.secret("second")])
    let traces = try ["doomed", "file"].flatMap { try vault.record(at: $0).edits.flatMap(\.values) }
      .filter { $0.form != .open }.map { Array($0.data) }
    try vault.remove(["doomed", "file"], purging: true)

    let after = device.afterPowerCut(.everythingUnsynced).files
    let heap = Heap(in: TestDevice.folder, geometry: vault.heap.geometry, files: after)
    let storage = Storage(heap: heap, keyring: vault.storage.keyring, cipher: .preferred)
    var readable: [UInt8] = []
    for block in try storage.findRoots() {
      let message = try BlockReader(heap).message(in: block)
      readable += message
      for segment in try Root(decoding: message[...]).segments {
        readable += try segment.read(Entry.self, in: storage).flatMap(\.bytes)
      }
    }
    #expect(readable.includes(Array("SURVIVOR".utf8)) && traces.count == 3)
    for trace in traces + [Array("CANARY".utf8)] { #expect(!readable.includes(trace)) }
    #expect(try vault.files(.segment).count == (isFolded ? 2 : 0))
  }

  @Test func bothCiphersAreReadWhicheverIsPreferred() throws {
    var machine = device
    for (index, cipher) in (Cipher.allCases + Cipher.allCases).enumerated() {
      machine.adjust = { $0.cipher = cipher }
      let vault = try index == 0 ? machine.create() : machine.unlock()
      try vault.put(noise(900, seed: index), at: "\(index)")
      #expect(try vault.record(at: "\(index)").streams[0].cipher == cipher)
      try vault.fold()
      try vault.compact()
      for old in 0...index { #expect(try vault.bytes(of: "\(old)") == noise(900, seed: old)) }
      #expect(try vault.verify().isSound)
    }
  }

  @Test func aCopyWithoutTheEmptyFoldersWorks() throws {
    try device.create().add("a", [.secret("b")])
    let files = device.files.snapshot()
    try device.files.delete(TestDevice.folder)
    for (path, bytes) in files { try device.files.put(bytes, at: path, modified: Heap.fixedTime) }
    let vault = try device.unlock()
    try vault.put(noise(50_000), at: "file")
    try expectFixedTimes()
    let after = try device.afterPowerCut(.everythingUnsynced).unlock()
    #expect(try after.bytes(of: "file") == noise(50_000))
    #expect(try after.compact() == 0 && after.verify().isSound)
  }

  @Test func aStoreThatCannotBeWrittenToOpens() throws {
    let vault = try device.create()
    try vault.add("a", [.secret("b")])
    try vault.add("c", [])
    try vault.remove(["c"])
    device.clock.advance(seconds: 40 * 86_400)
    // The cut brings back the root before the last, so there is something to tidy as well.
    let frozen = device.afterPowerCut(.everythingUnsynced)
    frozen.files.inject(.errorFromThenOn(EROFS), atStep: 0)
    let opened = try frozen.unlock()
    #expect(try opened.text(in: "a") == "b" && opened.trash().count == 1)
    #expect(try opened.verify().isSound)
    #expect(failure { try opened.add("d", []) }?.description.contains("for writing") == true)
  }

  @Test func anOldCopyLaidOverTheStoreLosesNothingAndUndoesNothing() throws {
    let vault = try device.create()
    for name in ["edited", "trashed", "purged"] { try vault.add(ItemPath(name), [.secret("old")]) }
    for name in ["x", "y"] { try vault.put(noise(2000), at: ItemPath(name)) }
    try vault.fold()
    let old = device.copy()
    try vault.edit("edited", [.secret("new")])
    try vault.remove(["trashed"])
    try vault.remove(["purged"], purging: true)
    try vault.add("added", [])
    try vault.compact()
    let expected = try vault.summary()
    try device.overlay(old)
    let merged = try device.unlock()
    #expect(try merged.summary() == expected && merged.files(.root).count == 2)
    try merged.compact()
    #expect(try merged.summary() == expected && merged.verify().isSound)
  }
}
