import CofferCrypto
import CofferKitTestSupport
import CofferMedia
import CofferSystem
import CofferTestSupport
import Foundation
import Testing

@testable import CofferKit

struct PreviewTests {
  let chunk = Conversion.chunkSize
  let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  /// The files that this process has open in the folder, by way of /proc.
  private func spilled() throws -> [[UInt8]] {
    try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").map {
      "/proc/self/fd/\($0)"
    }
    .filter {
      (try? FileManager.default.destinationOfSymbolicLink(atPath: $0))?
        .hasPrefix("\(folder.path)/") == true
    }
    .map { Array(try Data(contentsOf: URL(filePath: $0))) }
  }

  @Test func whatOutgrowsMemoryIsSealedInAFileWithNoName() throws {
    var random = SeededGenerator(seed: 2)
    let bytes = noise(5 * chunk + 100)
    do {
      let conversion = Conversion(memoryLimit: 2 * chunk, spillingInto: folder.path)
      while conversion.size < bytes.count {
        let part = bytes[conversion.size...].prefix(.random(in: 1...2 * chunk, using: &random))
        try conversion.write(part, at: conversion.size)
      }
      for offset in [0, chunk, bytes.count + 1] {
        #expect(throws: Malformed.self) { try conversion.write([1], at: offset) }
      }
      let edges = (0...6).flatMap { [max(0, $0 * chunk - 1), $0 * chunk + 1] } + [Int.max]
      for start in edges {
        for end in edges where end >= start {
          var read: [UInt8] = []
          try conversion.read(start..<end) { read += $0 }
          #expect(read[...].compare(bytes[(start..<end).clamped(to: bytes.indices)]) == 0)
        }
      }
      let file = try #require(try spilled().first)
      #expect(file.count > 3 * chunk && !file.includes(Array(bytes[3 * chunk..<3 * chunk + 16])))
      #expect(try DiskFiles().list(folder.path).isEmpty && conversion.memorySize < 3 * chunk)
    }
    #expect(try spilled().isEmpty)
  }

  @Test func aConversionIsMadeOnceUntilItIsDropped() throws {
    let (cache, source) = (PreviewCache(), PreviewCache.Source(item: .random(), content: .random()))
    var made = 0
    func fetch(meanwhile: () -> Void = {}) throws {
      _ = try cache.conversion(of: source, .open, spillingInto: folder.path, until: .never) {
        _, _ in
        made += 1
        meanwhile()
      }
    }
    try fetch()
    try fetch()
    #expect(made == 1)
    cache.dropGuarded()
    try fetch()
    #expect(made == 1)
    cache.follow { _ in .inLockedFolder }
    cache.dropGuarded()
    #expect(throws: Cancelled.self) { try fetch { cache.follow { _ in .gone } } }
    try fetch()
    #expect(made == 3)
  }

  @Test func aSegmentIsGivenUpWhenItsPlayerAsksForAnother() throws {
    let (cache, source) = (PreviewCache(), PreviewCache.Source(item: .random(), content: .random()))
    try cache.makingSegment(of: source, .open, for: 1, until: .never) { stop in
      try cache.makingSegment(of: source, .open, for: 2, until: .never) { try $0.check() }
      try stop.check()
      try cache.makingSegment(of: source, .open, for: 1, until: .never) { try $0.check() }
      #expect(throws: Cancelled.self) { try stop.check() }
    }
  }

  /// Leaving the app's tab locks every folder.
  @Test(arguments: ["a", "Private/a"])
  func lockingAFolderStopsOnlyTheConversionsOfWhatItHolds(name: String) throws {
    let (vault, path) = (try TestDevice().create(), ItemPath(name))
    try vault.put([1], at: "Private/other")
    try vault.media(Studio().film("mkv"), at: path)
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    try vault.unlock(folder: "Private", with: PrivateFolder.password)
    let segment = try #require(FilmSegment(.pictures, from: 0, to: 500, isLast: true))
    let outcome = failure {
      try vault.perform(ReadSegment(segment, of: path, player: 0)) { _ in
        try vault.perform(LockFolder(nil))
      }
    }
    #expect(outcome?.kind == (name == "a" ? nil : .cancelled))
  }

  @Test func aPreviewFollowsTheContentAndGoesWithTheFoldersKey() throws {
    let (vault, studio) = (try TestDevice().create(), try Studio())
    try vault.media(studio.picture("heic"), at: "Private/a")
    #expect(try studio.quarters(of: vault.previewBytes("Private/a")) == "RGBW")
    try vault.media(studio.picture("heic", by: "flip", "horizontal"), at: "Private/a")
    #expect(try studio.quarters(of: vault.previewBytes("Private/a")) == "GRWB")
    try vault.protect(folder: "Private", with: PrivateFolder.password)
    #expect(failure { try vault.previewBytes("Private/a") }?.kind == .locked)
  }

  @Test func aSeekOpensOnlyTheBlocksThatItNeeds() throws {
    let device = TestDevice()
    let vault = try device.create()
    let film = try Studio().film("mp4") + [0, 0, 0, 0] + Array("free".utf8) + noise(4 * chunk)
    try vault.media(film)
    let file = try vault.storage.open(vault.catalog.read { try $0.item("file") }).file(
      attachment: nil, at: .top)
    try device.files.remove(vault.heap.path(of: file.stream.extents[0].block))
    let range = 3 * chunk - 5..<3 * chunk + 5
    #expect(try vault.previewBytes(range: range) == Array(film[range]))
    #expect(failure { try vault.previewBytes(range: 0..<2) }?.kind == .damaged)
  }
}
