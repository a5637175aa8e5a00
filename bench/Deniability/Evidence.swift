import CofferBlocks
import CofferKitTestSupport
import CofferSystem
import Glibc

/// All that the distinguisher makes of one device, as numbers.
struct Evidence {
  private(set) var features: [(name: String, value: Double)] = []

  subscript(name: String) -> Double? { features.first { $0.name == name }?.value }

  /// What the store shows.
  init(of device: TestDevice, _ insight: Insight) throws {
    let all = device.files.snapshot()
    let root = TestDevice.folder.appending(Heap.folderName)
    let blocks = all.filter { $0.key.parent.parent == root && $0.key.name.count == 64 }
    let unowned = blocks.filter { !insight.known.contains($0.key) }
    let size = device.store.environment.geometry.blockSize

    note("unowned blocks", unowned.count)
    note("unowned blocks modulo 2", unowned.count % 2)
    note("unowned blocks modulo 4", unowned.count % 4)
    note("owned blocks", blocks.count - unowned.count)
    note("items", insight.items)
    note("faults that verify finds", insight.faults)
    note("blocks of another size", blocks.values.count { $0.count != size })

    let ownFolders = Set(insight.known.map(\.parent))
    notePlacement(of: Array(unowned.keys), ownFolders: ownFolders)
    noteNames(unowned.keys.compactMap { [UInt8](hex: $0.name) })
    noteContent(Array(unowned.values), among: Array(blocks.values))

    let time = device.time
    let folders = try device.files.list(root).map(root.appending)
    let dated = try folders.filter { try time($0) != Heap.fixedTime }
    note("folders", folders.count)
    note("dated blocks", try blocks.keys.count { try time($0) != Heap.fixedTime })
    note(
      "dated folders",
      try dated.count + [root, root.parent].count { try time($0) != Heap.fixedTime })
    note(Self.strayFolders, dated.count { !ownFolders.contains($0) })

    try noteFiles(in: TestDevice.folder, "store", of: device, insight) { blocks[$0] == nil }
  }

  /// The same, and what the device keeps outside the store. The day keys are taken apart, or their
  /// time, which is always the latest, would mask every other.
  func addingState(of device: TestDevice, _ insight: Insight) throws -> Evidence {
    var all = self
    let state = device.store.environment.stateFolder
    let days = state.appending("day-keys")
    try all.noteFiles(in: state, "state", of: device, insight) {
      !$0.bytes.starts(with: days.bytes)
    }
    try all.noteFiles(in: days, "day keys", of: device, insight) { _ in true }
    return all
  }

  static let strayFolders = "dated folders with no owned block"

  private mutating func noteFiles(
    in folder: FilePath, _ place: String, of device: TestDevice, _ insight: Insight,
    where counts: (FilePath) -> Bool
  ) throws {
    let files = device.files.snapshot(under: folder).filter { counts($0.key) }
    note("other files in the \(place)", files.count)
    note("their bytes in the \(place)", files.values.reduce(0) { $0 + $1.count })
    note("their names in the \(place)", files.keys.reduce(0) { $0 + $1.bytes.count })
    let entries = try device.files.list(folder).map(folder.appending).filter(counts)
    note("entries atop the \(place)", entries.count)
    for (depth, paths) in [("atop", entries + [folder]), ("in", Array(files.keys))] {
      let latest = try paths.compactMap(device.time).max()?.seconds ?? 0
      note("latest time \(depth) the \(place)", Int(latest))
      note(
        "from the last change to the latest time \(depth) the \(place)",
        insight.lastChange.map { Int(latest - $0.seconds) } ?? .min)
    }
  }

  private mutating func notePlacement(of paths: [FilePath], ownFolders: Set<FilePath>) {
    var counts = [Int](repeating: 0, count: 256)
    for path in paths { counts[Int([UInt8](hex: path.parent.name)?.first ?? 0)] += 1 }
    let pairs = paths.count * (paths.count - 1) / 2
    let fullest = counts.max() ?? 0
    // The logarithm of how many sets of that many blocks would share a folder by chance.
    let chance = (0..<fullest).reduce(log(256.0)) {
      $0 + log(Double(paths.count - $1) / Double($1 + 1) / 256)
    }
    note("fullest folder", -chance)
    note("pairs in one folder", score(counts.reduce(0) { $0 + $1 * ($1 - 1) / 2 }, pairs, 1 / 256))
    note("folders with several", Double(counts.count { $0 > 1 }) - Double(pairs) / 256)
    let neighbours = (0..<256).reduce(0) { $0 + counts[$1] * counts[($1 + 1) % 256] }
    note("pairs in neighbouring folders", score(neighbours, pairs, 2 / 256))
    let beside = paths.count { ownFolders.contains($0.parent) }
    note("blocks beside owned ones", score(beside, paths.count, Double(ownFolders.count) / 256))
  }

  private mutating func noteNames(_ names: [[UInt8]]) {
    let runs = names.flatMap { name in (0...26).map { name[$0..<$0 + 6] } }
    note("repeated runs in names", runs.count - Set(runs).count)
    note("byte counts of names", ByteStatistics(Array(names.joined())).unevenness)
    let ones = names.map { score($0.reduce(0) { $0 + $1.nonzeroBitCount }, 256, 0.5) }
    note("most lopsided name", ones.map(abs).max() ?? 0)
  }

  private mutating func noteContent(_ unowned: [[UInt8]], among all: [[UInt8]]) {
    let statistics = unowned.map(ByteStatistics.init)
    let unevenness = statistics.map(\.unevenness)
    note("most uneven block", unevenness.max() ?? 0)
    note("most even block", unevenness.min() ?? 0)
    note("unevenness in all", unevenness.reduce(0, +) / Double(max(1, unowned.count)).squareRoot())
    note("most lopsided kibibyte", statistics.map(\.lopsidedness).max() ?? 0)
    note("most equal neighbours", statistics.map(\.stickiness).max() ?? 0)
    note("first bytes", ByteStatistics(unowned.flatMap { $0.prefix(16) }).unevenness)
    note("last bytes", ByteStatistics(unowned.flatMap { $0.suffix(16) }).unevenness)
    let landmarks = all.flatMap(ByteStatistics.landmarks)
    note("repeated runs in blocks", landmarks.count - Set(landmarks).count)
  }

  private mutating func note(_ name: String, _ value: Int) { note(name, Double(value)) }
  private mutating func note(_ name: String, _ value: Double) { features.append((name, value)) }
}

extension TestDevice {
  fileprivate func time(of path: FilePath) throws -> Instant? {
    try files.status(of: path, followingLinks: false)?.modified
  }
}
