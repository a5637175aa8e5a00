import CofferCatalog
import CofferCrypto
import CofferLedger

/// Which logins have the same password. It holds a MAC of each, under a key that goes with the index.
struct PasswordIndex: Index {
  /// So many are read at a time, so that other requests get their turns.
  private static let step = 1024

  private let key = Key<Role.Naming>.random()
  private var marks: [Identifier: Identifier] = [:]
  private var holders: [Identifier: Set<Identifier>] = [:]
  /// In the order in which they were saved. Nil until it is begun.
  private var unread: ArraySlice<Entry>?

  mutating func update(_ entry: Entry) { unread?.append(entry) }

  /// - Parameter tree: The present one, since only later changes are heard of.
  mutating func begin(with tree: Tree) {
    if unread == nil { unread = ArraySlice(tree.placed.filter { $0.type == .login }) }
  }

  /// The other logins that have a login's password, live or not. While some have yet to be read, it
  /// reads a part of them and returns nil.
  mutating func sharers(with login: Identifier, in snapshot: Snapshot) -> Set<Identifier>? {
    for _ in 0..<Self.step {
      guard let entry = unread?.popFirst() else {
        unread = []
        return marks[login].flatMap { holders[$0] }?.subtracting([login]) ?? []
      }
      let mark = mark(of: entry, in: snapshot)
      if let old = marks[entry.id] { holders[old]?.remove(entry.id) }
      if let mark { holders[mark, default: []].insert(entry.id) }
      marks[entry.id] = mark
    }
    return nil
  }

  /// Nil for all but a login with a password that can be read.
  private func mark(of entry: Entry, in snapshot: Snapshot) -> Identifier? {
    guard entry.type == .login, let open = try? snapshot.open(entry),
      var password = try? open[Field.secret("password")].map(open.plaintext), !password.isEmpty
    else { return nil }
    defer { password.wipe() }
    return Identifier(bytes: key.mac(Context("password-index-v1", sha256(password))))
  }
}
