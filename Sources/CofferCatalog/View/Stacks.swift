import CofferCrypto
import CofferLedger
import CofferModel

/// Finds the ``Stack`` of any picture or film.
private struct Stacks: Index {
  private enum Key: Hashable {
    case name(folder: Identifier, base: ByteString)
    /// What both halves of a Live Photo carry, whatever they have been renamed to.
    case pairing(folder: Identifier, [UInt8])
  }

  /// An entry stays when it changes, and is passed over then.
  private var entries: [Key: [Entry]] = [:]
  private var folders: Set<Identifier> = []
  /// What has been saved since the last look.
  private var unfiled: [Entry] = []

  mutating func update(_ entry: Entry) { if entry.shot != nil { unfiled.append(entry) } }

  mutating func stack(of entry: Entry, in tree: Tree) -> Stack {
    let isFilm = entry.shot?.facts.format.kind == .film
    let alone = Stack(stills: isFilm ? [] : [entry], film: isFilm ? entry : nil)
    guard tree.isLive(entry) else { return alone }
    let folder = tree.parent(of: entry)
    catchUp(with: folder, in: tree)
    guard let own = byName(entry, in: tree) else { return alone }
    guard own.film == nil || own.stills.isEmpty else { return own }
    return joinedByPairing(own, in: folder, tree) ?? own
  }

  private func byName(_ entry: Entry, in tree: Tree) -> Stack? {
    let key = Key.name(folder: tree.parent(of: entry), base: PictureName(entry.title).base)
    return Stack.all(among: live(key, in: tree)).first { $0.members.contains { $0.id == entry.id } }
  }

  /// The first still that has no film by its name, with the first film that has no still.
  private func joinedByPairing(_ own: Stack, in folder: Identifier, _ tree: Tree) -> Stack? {
    guard let mark = own.members.compactMap(\.shot?.facts.pairing).first(where: { !$0.isEmpty })
    else { return nil }
    let stacks = live(.pairing(folder: folder, mark), in: tree).sorted { $0.id < $1.id }
      .compactMap { byName($0, in: tree) }
    guard let stills = stacks.first(where: { $0.film == nil })?.stills,
      let film = stacks.first(where: \.stills.isEmpty)?.film,
      [stills[0].id, film.id].contains(own.members[0].id)
    else { return nil }
    return Stack(stills: stills, film: film)
  }

  private func live(_ key: Key, in tree: Tree) -> [Entry] {
    (entries[key] ?? []).filter { tree.entries[$0.id] === $0 && tree.isLive($0) }
  }

  private mutating func catchUp(with folder: Identifier, in tree: Tree) {
    for entry in unfiled where folders.contains(tree.parent(of: entry)) { file(entry, in: tree) }
    unfiled = []
    guard folders.insert(folder).inserted else { return }
    for entry in tree.children(of: [folder]) { file(entry, in: tree) }
  }

  private mutating func file(_ entry: Entry, in tree: Tree) {
    guard let mark = entry.shot?.facts.pairing, tree.entries[entry.id] === entry else { return }
    let folder = tree.parent(of: entry)
    let keys: [Key] =
      [.name(folder: folder, base: PictureName(entry.title).base)]
      + (mark.isEmpty ? [] : [.pairing(folder: folder, mark)])
    for key in keys { entries[key] = (entries[key] ?? []).filter { $0.id != entry.id } + [entry] }
  }
}

extension Snapshot {
  /// Not for use while another index is being consulted.
  package func stack(of entry: Entry) -> Stack {
    consult(Stacks.self) { $0.stack(of: entry, in: tree) }
  }

  package func media(of entry: Entry) -> Media? {
    entry.shot == nil ? nil : stack(of: entry).media(of: entry)
  }
}
