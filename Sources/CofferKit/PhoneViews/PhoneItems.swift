import CofferCatalog
import CofferCredentials
import CofferLedger
import CofferSystem

/// A page of the items that a phone may read: those that match, the best first, or else all by title.
package struct PhoneItems: VaultRequest, WireRequest {
  package static let name = "phone.items"
  package static let policy = Policy.use

  package struct Reply: Codable, Sendable {
    package let items: [Item]
    /// How long the whole list is.
    package let total: Int
  }

  private let query: String
  private let range: Range<Int>

  package init(matching query: String, range: Range<Int>) {
    (self.query, self.range) = (query, range)
  }

  package func run(in vault: Vault) throws -> Reply {
    try vault.catalog.read { snapshot in
      try vault.phone(granted: .items, in: snapshot)
      // No typo is forgiven: that happens only if nothing matches, even out of the phone's reach.
      let found =
        try query.allSatisfy(\.isWhitespace)
        ? snapshot.rows(by: .title).map(\.entry)
        : snapshot.matches(for: Query(query), in: .items, forgiving: false).map(\.entry)
      let shown = found.filter { $0.grant == .items && !$0.isFolder && snapshot.mayReachPhone($0) }
      let page = shown[range.prefix(1000).clamped(to: shown.indices)]
      return Reply(items: try page.map(snapshot.describeForPhone), total: shown.count)
    }
  }
}

/// An item with its fields, for a phone. Private keys and the secrets of codes are never opened.
package struct PhoneItem: VaultRequest, WireRequest {
  package static let name = "phone.item"
  package static let policy = Policy.use

  private let id: String
  /// Whether to open the masked fields too.
  private let reveal: Bool

  package init(_ id: String, reveal: Bool) { (self.id, self.reveal) = (id, reveal) }

  package func run(in vault: Vault) throws -> Revision {
    try vault.catalog.read { snapshot in
      try vault.phone(granted: .items, in: snapshot)
      let entry = try vault.entry(id, forPhoneIn: snapshot)
      let (item, open) = (try snapshot.describeForPhone(entry), try snapshot.open(entry))
      let fields = try open.record.values.compactMap { value -> OpenField? in
        guard let name = Field.secret.member(value.field)?.text else { return nil }
        let spec = item.spec(of: name)
        let isKey =
          [Field.otp, Field.passkey].contains(value.field) || spec.isGuarded
          || item.type == .ssh && name == ItemType.ssh.mainField
        let isShown = !isKey && (reveal || !spec.isMasked)
        return OpenField(name: name, value: isShown ? try open.shownText(of: value) : nil)
      }
      return Revision(number: 1, item: item, fields: fields, changed: [])
    }
  }
}

/// An item's one-time code, for a phone. One that follows a counter is refused, as it would change the item.
package struct PhoneCode: VaultRequest, WireRequest {
  package static let name = "phone.code"
  /// A page that shows a code asks for the next by itself.
  package static let policy = Policy.passive

  package struct Reply: Codable, Sendable {
    package let text: String
    package let secondsLeft: Int
    /// How many seconds each code lasts.
    package let period: Int
  }

  private let id: String

  package init(_ id: String) { self.id = id }

  package func run(in vault: Vault) throws -> Reply {
    let code = try vault.catalog.read { snapshot in
      try vault.phone(granted: .items, in: snapshot)
      let entry = try vault.entry(id, forPhoneIn: snapshot)
      return try snapshot.open(entry).oneTimeCode(at: snapshot.tree.path(of: entry))
    }
    guard code.kind != .hotp else {
      throw CofferError(.invalid, "This code follows a counter. Get it at the computer.")
    }
    let now = vault.now
    return Reply(
      text: try code.code(at: now), secondsLeft: code.secondsLeft(at: now) ?? 0, period: code.period
    )
  }
}
