import CofferBlocks
import CofferKit
import CofferSystem
import CofferTestSupport

/// Makes a store without room into one as the last release wrote it.
enum Format1 {
  /// It has the least, and a geometric number more with that mean.
  static let (leastFiller, meanFiller) = (10, 48)

  /// It lies among those of the vaults.
  static func addFiller(to device: Device, _ dice: inout SeededGenerator) throws {
    var count = leastFiller
    while dice.number(below: meanFiller + 1) != 0 { count += 1 }
    let drafts = try (0..<count).map { _ in
      let name = dice.bytes(32).hex
      let draft = try device.disk.draft(
        device.path(["store", "blocks", String(name.prefix(2)), name]))
      try draft.write(dice.bytes(device.geometry.blockSize)[...])
      try draft.finish(time: Heap.fixedTime)
      return draft
    }
    try device.disk.publish(drafts)
  }

  /// Gives the store the headers of format 1, so that the next run upgrades it.
  static func dateBack(_ device: Device) throws {
    for header in try device.readOnly.keyedHeaders(secretKey: nil).map(\.header) {
      for (name, bytes) in header.copies(inFormat: 1) {
        try device.disk.write(bytes, to: device.path(["store", name]), time: Heap.fixedTime)
      }
      for (name, _) in header.copies { try device.disk.remove(device.path(["store", name])) }
    }
  }
}
