import CofferBlocks
import CofferKit
import CofferKitTestSupport
import CofferSystem

/// What the first vault's password tells of a seized device.
struct Insight {
  /// The blocks that are the first vault's, the remains of its crashes included.
  let known: Set<FilePath>
  let faults: Int
  let items: Int
  /// When one of its items was last changed.
  let lastChange: Instant?

  /// It works on a copy, since unlocking tidies away what a crash has left.
  init(into device: TestDevice, password: String) throws {
    let copy = device.copy()
    let vault = try copy.unlock(password)
    let heap = Heap(
      in: TestDevice.folder, geometry: copy.store.environment.geometry, files: copy.files)
    // What was tidied away was the vault's too.
    known = Set(device.blocks).subtracting(copy.blocks)
      .union(try OwnBlocks(of: vault).all().map(heap.path))
    let verification = try vault.verify()
    (faults, items) = (verification.faults.count, verification.items)
    lastChange = try (vault.items(recursively: true) + vault.trash(recursively: true))
      .map { ($0.trashed ?? $0.modified).instant }.max()
  }
}
