import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferCatalog
@testable import CofferKit
@testable import CofferLedger

extension Vault {
  /// The files in the store of this vault's blocks of one kind.
  func files(_ kind: BlockKind) throws -> [FilePath] {
    let blocks =
      kind == .slot
      ? try opener.find(in: heap).map(\.name)
      : try heap.names().filter { storage.keys.recognize($0, as: [kind]) != nil }
    return blocks.sorted().map(heap.path)
  }

  func record(at path: ItemPath) throws -> Record { try catalog.read { try $0.item(path).record } }

  /// The files in the store that hold an item's content and attachments.
  func files(of path: ItemPath) throws -> [FilePath] {
    try record(at: path).streams.flatMap(\.blocks).map(heap.path)
  }

  /// No space is given back while a file is being read.
  func withoutReclaiming(_ body: () throws -> Void) throws { try catalog.holdingBlocks(body) }

  /// Moves all records out of the root and into segments.
  func fold() throws { try catalog.write { try $0.renew(segments: true) } }

  /// Changes a record as no public call can.
  func alter(_ path: ItemPath, _ values: [Value]) throws {
    try catalog.write { transaction in
      var record = try transaction.snapshot.item(path).record
      record.change(values, at: now)
      try transaction.save(record)
    }
  }

  /// Changes the shared ledger behind the back of its rules, as a faulty writer would.
  func tamper(_ change: (inout Table<Entry>) throws -> Void) throws {
    try catalog.write { transaction in
      try transaction.change(.shared) {
        try change(&$0.records)
        $0.renew()
      }
      transaction.isStale = true
    }
  }
}

extension Segment {
  func read<Element: Row>(_: Element.Type, in storage: Storage) throws -> [Element] {
    try Table<Element>.Content(rows(keyring: storage.keyring, reader: storage.reader())).rows
  }
}

extension Monitor {
  /// Says to stop from the time that it has been asked `count` times.
  static func cancelling(after count: Int) -> Monitor {
    let asked = Mutex(0)
    return Monitor(isCancelled: {
      asked.withLock {
        $0 += 1
        return $0 > count
      }
    })
  }
}

extension TestDevice {
  /// Unlocks without looking at the times of 256 folders, which is most of the work here.
  func open(_ password: String = password) throws -> Vault {
    let store = store
    let keyed = try store.keyedHeaders()[0]
    let keys = try store.keys(of: keyed.ticket(for: Password(password).bytes))
    guard let vault = try store.open(keyed, with: keys) else {
      throw CofferError.wrongPassword
    }
    return vault
  }
}
