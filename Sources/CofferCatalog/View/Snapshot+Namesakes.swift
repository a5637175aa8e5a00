import CofferCrypto
import CofferLedger
import CofferModel
import CofferSystem

/// Telling apart the items that share a path, as two accounts on one site do.
extension Snapshot {
  /// Among more than these, comparing each with all the others would take too long.
  private static let crowd = 24

  /// The path that names a live item and no other. A folder's is never qualified.
  package func exactPath(of entry: Entry) -> ItemPath {
    let path = tree.path(of: entry)
    guard !entry.isFolder, tree.mayShareItsPath(entry) || path.id != nil, tree.isLive(entry)
    else { return path }
    let (id, username) = (entry.id.description, entry.username)
    func withID(_ digits: Int) -> Qualifier { Qualifier(username: username, id: id.prefix(digits)) }
    let folders = tree.folders(at: path.parent)
    guard tree.count(in: folders, sharingTitleOf: entry) <= Self.crowd else {
      return path.qualified(by: withID(16))
    }
    if path.id == nil, entries(at: path).count == 1 { return path }
    let qualifiers = [Qualifier(username: username)] + [4, 8, 16].map(withID)
    let fitting = qualifiers.lazy.compactMap(\.self).first {
      entries(named: path.qualified(by: $0).spelledOut).map(\.id) == [entry.id]
    }
    return path.qualified(by: fitting ?? withID(32))
  }

  /// The live entries that a path means, with or without a qualifier.
  package func entries(named path: ItemPath) -> [Entry] {
    path.resolving({ entries(at: $0) }, entry: \.self)
  }

  /// Whether an item may lie beside those at a path unasked, since each is another account there.
  package func isOtherAccount(_ username: Name?, than others: [Entry]) -> Bool {
    username != nil && !others.isEmpty
      && others.allSatisfy { $0.isAccount && $0.username != nil && $0.username != username }
  }

  /// - Parameter found: All that `path` means.
  package func ambiguity(_ path: ItemPath, _ found: [Entry]) -> CofferError {
    let choices = found.prefix(10).map { entry in
      if tree.entries[entry.id] === entry, tree.isLive(entry), !entry.isFolder {
        return "'\(exactPath(of: entry))'"
      }
      let isAlone = tree.isLive(entry) && found.count(where: \.isFolder) == 1
      return isAlone ? "'\(path)/'" : path.choice(of: entry, among: found)
    }
    return CofferError(
      .conflict, "'\(path)' names \(found.count) items. Say which: \(choices.alternatives).")
  }
}

extension ItemPath {
  /// What `find` gives for this path as it stands, or else for the readings of its title.
  func resolving<Found>(_ find: (ItemPath) -> [Found], entry: (Found) -> Entry) -> [Found] {
    if qualifier == nil, case let found = find(self), !found.isEmpty { return found }
    return readings.flatMap { path, qualifier in
      find(path).filter { qualifier.fits(id: "\(entry($0).id)", username: entry($0).username) }
    }
  }

  /// For a message: how to name one of the entries that this path means, by its id.
  package func choice(of entry: Entry, among all: [Entry]) -> String {
    guard !entry.isFolder else { return "the folder \(entry.id)" }
    let id = entry.id.description
    let isTaken = all.contains { $0.id != entry.id && $0.id.description.prefix(4) == id.prefix(4) }
    let qualifier = Qualifier(username: entry.username, id: id.prefix(isTaken ? 16 : 4))
    return "'\(parent.appending(entry.title).qualified(by: qualifier))'"
  }
}

extension Entry {
  package var username: Name? {
    var username: Name?
    try? forEachValue { field, data in if field == Field.username { username = Name(data) } }
    return username
  }

  /// Whether it may share its title. A file is extracted under its own, and folders of one title are one.
  package var isAccount: Bool { !isFolder && type != .file }
}
