import CofferBlocks
import CofferCrypto
import CofferSystem

/// Which of a vault's two ledgers something belongs to.
enum Side: Sendable {
  /// What any device with the password can open.
  case shared
  /// What needs this device's key too. Without it, its blocks pass for filler.
  case local
}

/// One ledger's place in a store: the heap, and the keys to its own blocks there.
struct Storage: Sendable {
  let heap: Heap
  let keyring: Keyring
  let keys: BlockKeys
  private let roots: RootFinder

  init(heap: Heap, keyring: Keyring, cipher: Cipher) {
    self.heap = heap
    self.keyring = keyring
    keys = keyring.blockKeys(cipher: cipher)
    roots = RootFinder(heap, keys: keys)
  }

  func findRoots() throws -> [Block] { try roots.find() }

  /// Those of `names` that these keys recognise, in order.
  func blocks(_ names: Set<BlockName>, as kind: BlockKind) -> [Block] {
    names.sorted().compactMap { keys.recognize($0, as: [kind]) }
  }

  func reading(from heap: Heap) -> Storage {
    Storage(heap: heap, keyring: keyring, cipher: keys.cipher)
  }

  /// Whether the store has the vault under a newer key.
  func isBehind(ignoring retired: Set<BlockName>) throws -> Bool {
    keys.isBehind(
      among: try heap.names(in: keys.folders(for: .root)).filter { !retired.contains($0) })
  }

  func writeBeacons() throws {
    try heap.install { install in
      for name in keys.beacons where try !heap.contains(name) {
        try install(name, Filler.bytes(for: heap.geometry))
      }
    }
  }

  func reader() -> StreamReader { StreamReader(heap, keys: keys) }

  func open(_ entry: Entry) throws -> OpenRecord { OpenRecord(try entry.record, keyring: keyring) }
}
