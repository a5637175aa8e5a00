import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit
@testable import CofferLedger

struct RecordTests {
  static let fields: [Name] = ["a", "b", "c"]

  private func merged(_ a: Record, _ b: Record) -> Record {
    var result = a
    result.merge(b)
    return result
  }

  /// Three replicas that changed, deleted and merged at random with skewed clocks, and each value
  /// that any of them saved.
  private func replicas(seed: Int, purging: Bool) -> (all: [Record], saved: [Value]) {
    var dice = SeededGenerator(seed: seed)
    var first = Record(id: .random(), type: .login)
    first.change([Value(field: "a", form: .open, data: [255])], at: Instant(seconds: 0))
    var (all, saved) = ([first, first, first], [Value]())
    for step in 0..<UInt8(20) {
      let (index, time) = (dice.number(below: 3), Instant(seconds: Int64(dice.number(below: 5))))
      let field = Self.fields[dice.number(below: 3)]
      let choice = dice.number(below: 9)
      if choice < 3 { all[index] = merged(all[index], all[choice]) }
      guard all[index].presence != .purged else { continue }
      switch choice {
      case 0..<3: break
      case 3 where purging: all[index].erase(all[index].allEdits, as: .purge, at: time)
      case 3, 4: all[index].trash(as: .random(), at: time)
      case 5: all[index].change([Value(field: field, form: .cleared, data: [])], at: time)
      default:
        saved.append(Value(field: field, form: .open, data: [step]))
        all[index].change([saved[saved.count - 1]], at: time)
        #expect(all[index][field]?.data == [step] && all[index].presence == .live)
      }
    }
    return (all, saved)
  }

  @Test(arguments: [false, true])
  func mergingIsCommutativeIdempotentAndConverges(purging: Bool) throws {
    for seed in 0..<100 {
      var all = replicas(seed: seed, purging: purging).all
      #expect(merged(all[0], all[1]) == merged(all[1], all[0]), "seed \(seed)")
      #expect(merged(all[0], all[0]) == all[0], "seed \(seed)")
      #expect(try Record(decoding: all[0].encoded[...]) == all[0], "seed \(seed)")
      for index in 0..<6 { all[(index + 1) % 3].merge(all[index % 3]) }
      #expect(all[0] == all[1] && all[1] == all[2], "seed \(seed)")
    }
  }

  @Test func everySavedValueIsInSomeRevision() {
    for seed in 0..<100 {
      let (all, saved) = replicas(seed: seed, purging: false)
      let revisions = merged(merged(all[0], all[1]), all[2]).revisions
      for value in saved {
        #expect(revisions.contains { $0[value.field]?.data == value.data }, "seed \(seed)")
      }
    }
  }

  @Test func decodersNeverTrap() throws {
    let vault = try TestDevice().create()
    try vault.put(noise(100), at: "F/file")
    try vault.fold()
    try vault.edit("F/file", [.field("k", "v"), .addURL("u"), .addTag("t")])
    let root = try BlockReader(vault.heap).message(in: vault.storage.findRoots()[0])
    var dice = SeededGenerator(seed: 1)
    var decoded = 0
    for _ in 0..<1500 {
      var bytes = root
      let place = dice.number(below: bytes.count)
      switch dice.number(below: 4) {
      case 0: bytes.remove(at: place)
      case 1: bytes.insert(contentsOf: [UInt8](repeating: 255, count: 7), at: place)
      default: bytes[place] = dice.bytes(1)[0]
      }
      guard let root = try? Root(decoding: bytes[...]) else { continue }
      for segment in root.segments {
        _ = try? segment.read(Entry.self, in: vault.storage)
      }
      for entry in root.records.rows.compactMap({ try? Entry(decoding: $0) }) {
        decoded += 1
        _ = try? Revision.all(of: entry, in: .top, vault.catalog.read { $0.keyring }, reveal: true)
      }
    }
    #expect((100..<1400).contains(decoded))
  }
}
