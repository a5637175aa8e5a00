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

/// Someone with a vault's keys and this device's, but no folder's password, who keeps every block
/// that is in the store from now on.
final class Onlooker: Sendable {
  private let device: TestDevice
  private let vault: Vault
  private let kept = Mutex<[FilePath: [UInt8]]>([:])

  init(at device: TestDevice) throws {
    self.device = device
    vault = try device.open()
    device.files.onStep = { [weak self] step in
      if step.kind == .remove { self?.keep() }
    }
  }

  /// Which of `canaries` are in any block, record, field or file that those keys open. Every file
  /// key is tried on every stream, whatever record each came from.
  func finds(_ canaries: [String]) throws -> [String] {
    keep()
    let all = device.copy()
    for (path, bytes) in kept.withLock({ $0 }) { try all.files.put(bytes, at: path) }
    let heap = all.store.heap(vault.heap.geometry)
    var (seen, records): ([[UInt8]], [Record]) = ([], [])
    for keyring in [vault.storage.keyring, try vault.catalog.localStorage()?.keyring].compactMap(
      \.self)
    {
      let storage = Storage(heap: heap, keyring: keyring, cipher: .preferred)
      for name in try heap.names() where storage.keys.recognize(name, as: [.data, .segment]) != nil
      {
        let whole = Extent(start: 0, length: heap.geometry.capacity, block: name, offset: 0)
        seen.append(try ExtentReader(heap, keys: storage.keys).bytes(of: [whole]))
      }
      for block in try storage.findRoots() {
        let root = try Root(decoding: BlockReader(heap).message(in: block)[...])
        func rows(of listing: Root.Listing) throws -> [ArraySlice<UInt8>] {
          try listing.rows
            + listing.segments.flatMap { try $0.rows(keyring: keyring, reader: storage.reader()) }
        }
        let (own, memos) = (
          try Table<Entry>.Content(rows(of: root.records)),
          try Table<Memo>.Content(rows(of: root.memos)).rows
        )
        records += try (own.rows + memos.compactMap(\.copy?.entry)).map { try $0.record }
        records += try own.waiting.map { row in
          try Record(row: row.bytes) { id in own.chapters.first { $0.id == id } }
        }
        // One that no row names any longer counts too.
        for chapter in own.chapters {
          guard let edits = try? [Edit](decoding: chapter.content),
            let type = records.first(where: { $0.id == chapter.owner })?.type
          else { continue }
          let values = edits.flatMap(\.values).filter { $0.form != .file }
          let open = OpenRecord(
            Record(id: chapter.owner, type: type), keyring: vault.storage.keyring)
          seen += try values.map(open.plaintext)
        }
      }
    }

    var keys: [Key<Role.Content>] = []
    for record in records {
      let open = OpenRecord(record, keyring: vault.storage.keyring)
      seen.append(record.encoded)
      for value in record.edits.flatMap(\.values) {
        seen.append(try open.plaintext(of: value))
        if value.form == .file { keys.append(try open.file(in: value).key) }
      }
    }
    for stream in Dictionary(grouping: records.flatMap(\.streams), by: \.id).values.map({ $0[0] }) {
      for key in keys {
        try? StreamReader(heap, keys: vault.catalog.blockKeys).read(stream, under: key) {
          seen.append(Array($0))
        }
      }
    }
    return canaries.filter { canary in seen.contains { $0.includes(Array(canary.utf8)) } }
  }

  private func keep() {
    let blocks = device.files.snapshot(under: TestDevice.folder.appending(Heap.folderName))
    kept.withLock { $0.merge(blocks) { first, _ in first } }
  }
}
