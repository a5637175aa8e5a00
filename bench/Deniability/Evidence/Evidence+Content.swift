import CofferSystem
import Glibc

/// Whether names and bytes are as random as they should be.
extension Evidence {
  mutating func notePlacement(of blocks: [Entry], among all: [Entry], shown: [Entry]) {
    // There are 16 folders in the room, and 256 outside it.
    let digits = blocks.first?.folder.last?.utf8.count ?? 1
    let folders = 1 << (4 * digits)
    let share = 1 / Double(folders)
    let number = { (block: Entry) in Int(block.name.prefix(digits), radix: 16) ?? 0 }
    var counts = [Int](repeating: 0, count: folders)
    for block in blocks { counts[number(block)] += 1 }
    let pairs = blocks.count * (blocks.count - 1) / 2
    // The logarithm of how many sets of that many blocks would share a folder by chance.
    var chance = -log(share)
    for taken in 0..<(counts.max() ?? 0) {
      chance += log(share * Double(blocks.count - taken) / Double(taken + 1))
    }
    note("fullest folder", -chance)
    let together: Int = counts.reduce(0) { $0 + $1 * ($1 - 1) / 2 }
    note("pairs in one folder", score(together, pairs, share))
    note("folders with several", Double(counts.count { $0 > 1 }) - Double(pairs) * share)
    let neighbours = counts.indices.reduce(0) { $0 + counts[$1] * counts[($1 + 1) % folders] }
    note("pairs in neighbouring folders", score(neighbours, pairs, 2 * share))
    let own = Set(shown.map(number))
    if own.count < folders {
      let beside = blocks.count { own.contains(number($0)) }
      note("blocks beside shown ones", score(beside, blocks.count, Double(own.count) * share))
    }

    // A folder that has changed since a shown block last came into it.
    let arrivals = Dictionary(shown.map { (Array($0.folder), $0[.birth]) }, uniquingKeysWith: max)
    let changed = all.filter { $0.isFolder && $0[.change] > max(arrivals[$0.path] ?? 0, 0) + 1 }
    note("folders changed with no shown block", changed.count)
  }

  mutating func noteContent(of entries: [Entry], _ kind: String) {
    let names = entries.compactMap { [UInt8](hex: $0.name.utf8) }
    note("\(kind): byte counts of names", ByteStatistics(Array(names.joined())).unevenness)
    let ones = names.map { score($0.reduce(0) { $0 + $1.nonzeroBitCount }, 8 * $0.count, 0.5) }
    note("\(kind): most lopsided name", ones.map(abs).max())

    let contents = entries.compactMap(\.content)
    let unevenness = contents.map(\.statistics.unevenness)
    note("\(kind): most uneven", unevenness.max())
    note("\(kind): most even", unevenness.min())
    note(
      "\(kind): unevenness in all",
      unevenness.reduce(0, +) / Double(max(1, contents.count)).squareRoot())
    note("\(kind): most lopsided kibibyte", contents.map(\.statistics.lopsidedness).max())
    note("\(kind): most equal neighbours", contents.map(\.statistics.stickiness).max())
    let (first, last) = (
      contents.flatMap { $0.bytes.prefix(16) }, contents.flatMap { $0.bytes.suffix(16) }
    )
    note("\(kind): first bytes", ByteStatistics(first).unevenness)
    note("\(kind): last bytes", ByteStatistics(last).unevenness)
  }

  mutating func noteRepeats(in entries: [Entry]) {
    let read = entries.filter { $0.content != nil }
    let inNames = read.flatMap { ByteStatistics.landmarks(in: [UInt8](hex: $0.name.utf8) ?? []) }
    note("repeated runs in names", Self.repeats(in: inNames))
    note("repeated runs in blocks", Self.repeats(in: read.flatMap { $0.content?.landmarks ?? [] }))
  }

  /// How many of some random words are the same as an earlier one. A `Set` takes ten times as long.
  private static func repeats(in words: [UInt64]) -> Int {
    var table = [UInt64](repeating: 0, count: 2 * words.count + 1)
    var repeats = 0
    for word in words {
      var slot = Int(word % UInt64(table.count))
      while table[slot] != 0 && table[slot] != word { slot = (slot + 1) % table.count }
      if table[slot] == word { repeats += 1 }
      table[slot] = word
    }
    return repeats
  }
}
