import CofferCatalog
import CofferCredentials
import CofferCrypto
import CofferLedger

/// The logins by the sites that they name, so that a look-up does not grow with the vault. It is
/// built at the first look-up.
///
/// It only narrows the search: an item stays filed under a URL that it has lost.
struct SiteIndex: Index {
  private var bySite: [ByteString: [Identifier]] = [:]
  private var withPasskey: Set<Identifier> = []
  private var stale: Set<Identifier>?

  mutating func update(_ entry: Entry) { stale?.insert(entry.id) }

  /// Among these are all the logins for a page.
  mutating func candidates(for page: WebAddress, in tree: Tree) throws -> Set<Identifier> {
    try catchUp(with: tree)
    return Set(SiteRule.keys(for: page).flatMap { bySite[ByteString($0)] ?? [] })
  }

  /// Among these are all the logins that have a passkey.
  mutating func passkeyHolders(in tree: Tree) throws -> Set<Identifier> {
    try catchUp(with: tree)
    return withPasskey
  }

  private mutating func catchUp(with tree: Tree) throws {
    let domains = try Domains()
    let changed = stale?.compactMap { tree.entries[$0] } ?? Array(tree.entries.values)
    for entry in changed where entry.type == .login {
      let record = try entry.record
      for url in urls(in: record[Field.urls]) {
        guard let rule = SiteRule(url.text, domains: domains) else { continue }
        bySite[ByteString(rule.key), default: []].append(entry.id)
      }
      if record[Field.passkey] != nil { withPasskey.insert(entry.id) }
    }
    stale = []
  }
}
