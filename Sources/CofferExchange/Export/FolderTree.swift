/// Things in nested folders, for the formats that write them so.
struct FolderTree<Member> {
  private(set) var members: [Member] = []
  private var folders: [String: FolderTree] = [:]

  var sortedFolders: [(key: String, value: FolderTree)] { folders.sorted { $0.key < $1.key } }

  /// - Parameter member: Nil only to make the folder.
  mutating func insert(_ member: Member?, at path: some Collection<String>) {
    if let name = path.first {
      folders[name, default: FolderTree()].insert(member, at: Array(path.dropFirst()))
    } else if let member {
      members.append(member)
    }
  }
}
