import Synchronization

/// Finds one owner's roots, again and again. It remembers what each name in their folders came to,
/// so that a look costs little more in a large store than in a small one.
package final class RootFinder: Sendable {
  private let heap: Heap
  private let keys: BlockKeys
  private let known = Mutex<[[UInt8]: Block?]>([:])

  package init(_ heap: Heap, keys: BlockKeys) { (self.heap, self.keys) = (heap, keys) }

  /// In the order of their names.
  package func find() throws -> [Block] {
    let before = known.withLock { $0 }
    var now = [[UInt8]: Block?](minimumCapacity: before.count)
    func roots(among names: [[UInt8]]) -> [Block] {
      names.compactMap { name in
        guard now[name] == nil else { return nil }
        let root: Block? = if let verdict = before[name] { verdict } else { recognize(name) }
        now.updateValue(root, forKey: name)
        return root
      }
    }
    let folders = keys.folders(for: .root)
    let outside = try folders.flatMap { folder in
      let start = Array([folder].hex.utf8)
      return try heap.entries(in: folder).filter { $0.starts(with: start) }
    }
    let found = try roots(among: outside + heap.entriesInRoom(of: folders))
    known.withLock { [now] in $0 = now }
    return found.sorted { $0.name < $1.name }
  }

  private func recognize(_ fileName: [UInt8]) -> Block? {
    BlockName(fileName: fileName).flatMap { keys.recognize($0, as: [.root]) }
  }
}
