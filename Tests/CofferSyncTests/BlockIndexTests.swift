import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Testing

@testable import CofferKit
@testable import CofferLedger

/// Blocks are removed on the word of the index, so it must always say what the records do.
struct BlockIndexTests {
  @Test(arguments: 0..<4) func itFollowsEveryChange(seed: Int) throws {
    let pair = try Pair()
    var dice = SeededGenerator(seed: seed)
    var earlier: [Ledger] = []
    for step in 0..<40 {
      let vault = dice.number(below: 2) == 0 ? pair.a : pair.b
      let bytes = noise([10, 3000, 40_000][dice.number(below: 3)], seed: step)
      let file = try vault.items().filter { $0.type == .file }.randomElement(using: &dice)
      switch (dice.number(below: 8), file) {
      case (0, let file?): try vault.remove([file.path], purging: true)
      case (1, let file?): try vault.put(bytes, at: file.path, replacing: true)
      case (2, _): try vault.compact()
      case (3...4, _): #expect(try vault.sync(pair.remote).problems == [])
      default: try vault.put(bytes, at: "file \(step)")
      }
      earlier.append(try vault.catalog.read(\.shared))
      try check(earlier[step])
    }
    // A copy is not reached by the changes that follow it.
    try earlier.forEach(check)
  }

  private func check(_ ledger: Ledger) throws {
    let (streams, digests) = (try ledger.streams(), try ledger.digests())
    let blocks = Set(streams.flatMap(\.stream.blocks))
    #expect(try ledger.dataBlocks() == blocks)
    #expect(try Set(ledger.undigestedBlocks().keys) == blocks.filter { !digests.covers($0) })
    for name in blocks {
      let owners = streams.filter { $0.stream.blocks.contains(name) }.map(\.owner)
      #expect(try ledger.tenants(of: [name]).map(\.id) == Set(owners).sorted())
      #expect(try ledger.digests(of: [name]).covers(name) == digests.covers(name))
    }
  }
}
