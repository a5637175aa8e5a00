import CofferBlocks
import CofferCrypto
import CofferSystem

/// One ledger's place in a store: the heap, and the keys to its own blocks there.
package struct Storage: Sendable {
  package let heap: Heap
  package let keyring: Keyring
  package let keys: BlockKeys
  private let roots: RootFinder

  package init(heap: Heap, keyring: Keyring, cipher: Cipher) {
    self.heap = heap
    self.keyring = keyring
    keys = keyring.blockKeys(cipher: cipher)
    roots = RootFinder(heap, keys: keys)
  }

  package func findRoots() throws -> [Block] { try roots.find() }

  /// Those of `names` that these keys recognise, in order.
  package func blocks(_ names: Set<BlockName>, as kind: BlockKind) -> [Block] {
    names.sorted().compactMap { keys.recognize($0, as: [kind]) }
  }

  package func reading(from heap: Heap) -> Storage {
    Storage(heap: heap, keyring: keyring, cipher: keys.cipher)
  }

  package var signs: Signs { Signs(of: keyring, keys) }

  /// Whether the store has the vault under a newer key.
  package func isBehind(ignoring retired: Set<BlockName>) throws -> Bool {
    let signs = signs
    let names = try heap.names(in: keys.folders(for: .root)) + [signs.stop].filter(heap.contains)
    return signs.verdict(among: names.filter { !retired.contains($0) }) == .replaced
  }

  package func writeSigns() throws {
    try heap.install { install in
      for name in signs.own where try !heap.contains(name) {
        try install(name, Filler.bytes(for: heap.geometry))
      }
    }
  }

  package func reader() -> StreamReader { StreamReader(heap, keys: keys) }

  package func open(_ entry: Entry) throws -> OpenRecord {
    OpenRecord(try entry.record, keyring: keyring)
  }
}
