import CofferLedger
import Synchronization

/// Something that is drawn from the tree when it is first needed, and kept until that is rebuilt.
package protocol Index: Sendable {
  init()
  /// An entry has been saved.
  mutating func update(_ entry: Entry)
}

/// One index of each type that has been asked for.
final class Indexes: Sendable {
  fileprivate let all = Mutex<[ObjectIdentifier: any Index]>([:])

  func update(_ entry: Entry) {
    all.withLock { all in
      for key in Array(all.keys) { all[key]?.update(entry) }
    }
  }
}

extension Snapshot {
  package func consult<Kind: Index, Result: Sendable>(
    _ kind: Kind.Type, _ body: (inout Kind) throws -> Result
  ) rethrows -> Result {
    try indexes.all.withLock { all in
      var index = all.removeValue(forKey: ObjectIdentifier(kind)) as? Kind ?? Kind()
      let result = try body(&index)
      all[ObjectIdentifier(kind)] = index
      return result
    }
  }
}
