import CofferSystem

/// What a power cut takes of the changes that were not synced.
package enum Loss: Hashable, Sendable {
  /// All of them.
  case everythingUnsynced
  /// None: only the process died. They stay unsynced, so a later cut can still take them.
  case nothing
  /// Each change of a name is kept or lost by itself, and content is kept, cut short or zeroed.
  case seeded(Int)

  /// Both extremes, and `seeds` outcomes between them.
  package static func all(seeds: Int) -> [Loss] {
    [.everythingUnsynced, .nothing] + (0..<seeds).map(seeded)
  }
}

extension Volume {
  /// `fsync`: the inode's content, time and link count, and the names in it if it is a folder.
  mutating func sync(_ inode: Inode) {
    syncWithoutNames(inode)
    exchanged.removeAll { $0.folder == inode || $1.folder == inode }
    if let place = self[inode].place { settle(place) }
    for name in Array((unsynced[inode] ?? [:]).keys) {
      syncName(Place(folder: inode, name: name))
    }
  }

  mutating func syncWithoutNames(_ inode: Inode) {
    self[inode].durableSize = self[inode].content.count
    self[inode].durableContent = nil
    self[inode].durableModified = self[inode].modified
    self[inode].isLinkCountDurable = true
  }

  mutating func syncName(_ place: Place) {
    unsynced[place.folder]?[place.name]?.isFolderSynced = true
    settle(place)
  }

  mutating func syncEverything() {
    for inode in Array(nodes.keys) where nodes[inode] != nil { sync(inode) }
  }

  /// A name is durable once both its folder and its file's link count are.
  private mutating func settle(_ place: Place) {
    guard let change = unsynced[place.folder]?[place.name], change.isFolderSynced else { return }
    if let inode = self[place], !self[inode].isLinkCountDurable { return }
    unsynced[place.folder]?[place.name] = nil
    for case let inode? in change.earlier { forgetIfUnreachable(inode) }
  }

  mutating func cutPower(_ loss: Loss) {
    closeAll()
    var dice: SeededGenerator?
    switch loss {
    case .nothing: return
    case .everythingUnsynced: break
    case .seeded(let seed): dice = SeededGenerator(seed: seed)
    }
    let latest = renamed.filter { inode, places in places.last.map { self[$0] == inode } == true }
    for (one, other) in exchanged.reversed() where dice?.number(below: 2) != 1 {
      swapEntries(one, other)
    }
    // In a fixed order, so that a seed always gives one outcome.
    for (folder, changes) in unsynced.sorted(by: { $0.key < $1.key }) {
      let changes = changes.sorted { $0.key.bytes[...].compare($1.key.bytes[...]) < 0 }
      for (name, change) in changes {
        let outcomes = change.earlier + [self[folder].entries[name]]
        self[folder].entries[name] = outcomes[dice?.number(below: outcomes.count) ?? 0]
      }
    }
    for (inode, places) in latest where !places.contains(where: { self[$0] == inode }) {
      if let last = places.last { self[last.folder].entries[last.name] = inode }
    }
    (unsynced, renamed, exchanged) = ([:], [:], [])
    let names = Dictionary(descendants(of: Self.root).map { ($0, 1) }, uniquingKeysWith: +)
    nodes = Dictionary(
      uniqueKeysWithValues: names.keys.sorted().map { ($0, self[$0].surviving(&dice)) })
    for (inode, count) in names { self[inode].links = count }
    usedBytes = nodes.values.reduce(0) { $0 + ($1.kind == .file ? $1.content.count : 0) }
  }

  private func descendants(of inode: Inode) -> [Inode] {
    [inode] + self[inode].entries.values.flatMap(descendants)
  }
}

extension Volume.Node {
  /// The node as it is found after a power cut. Without dice, all that can be lost is.
  fileprivate func surviving(_ dice: inout SeededGenerator?) -> Self {
    var node = self
    if case let atRisk = content.count - durableSize, atRisk > 0 {
      let fate = dice?.number(below: 3) ?? 0
      let lost = atRisk - (dice?.number(below: atRisk) ?? 0)
      if fate == 0 { node.content.removeLast(lost) }
      if fate == 1 { node.content.wipe(content.count - lost..<content.count) }
    }
    if modified != durableModified, dice?.number(below: 2) != 1 { node.modified = durableModified }
    if let old = node.durableContent.take() {
      let kept = dice?.number(below: old.count + 1) ?? 0
      node.content.overwrite(at: kept, with: old[kept...])
    }
    node.durableSize = node.content.count
    node.durableModified = node.modified
    node.isLinkCountDurable = true
    return node
  }
}
