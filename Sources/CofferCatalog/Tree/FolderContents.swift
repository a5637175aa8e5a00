import CofferLedger
import CofferModel

/// What is directly in one folder, by title.
struct FolderContents: Sendable {
  /// By the hash of the title: one entry, and apart any more, which few titles have.
  private var first: [Int: Entry]
  private var others: [Int: [Entry]] = [:]

  init(_ entries: [Entry]) {
    first = Dictionary(minimumCapacity: entries.count)
    for entry in entries { add(entry) }
  }

  var all: [Entry] { Array(first.values) + others.values.joined() }

  func entries(titled title: Name) -> [Entry] {
    let hash = title.hashValue
    return first[hash].map { [$0] + (others[hash] ?? []) }?.filter { $0.title == title } ?? []
  }

  /// At least as many as have an entry's title, the trashed ones included.
  func count(sharingTitleOf entry: Entry) -> Int {
    (first[entry.titleHash] == nil ? 0 : 1) + (others[entry.titleHash]?.count ?? 0)
  }

  func repeatsTitle(of entry: Entry) -> Bool { !others.isEmpty && others[entry.titleHash] != nil }

  mutating func add(_ entry: Entry) {
    guard let other = first.updateValue(entry, forKey: entry.titleHash) else { return }
    others[entry.titleHash, default: []].append(other)
  }

  mutating func remove(_ entry: Entry) {
    let hash = entry.titleHash
    if first[hash]?.id == entry.id {
      first[hash] = others[hash]?.popLast()
    } else {
      others[hash]?.removeAll { $0.id == entry.id }
    }
    if others[hash]?.isEmpty == true { others[hash] = nil }
  }
}
