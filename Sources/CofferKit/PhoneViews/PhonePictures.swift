import CofferCatalog
import CofferMedia

/// ``ListTimeline`` for a phone.
package struct PhoneTimeline: VaultRequest, WireRequest {
  package static let name = "phone.timeline"
  package static let policy = Policy.use

  private let favoritesOnly: Bool
  private let range: Range<Int>
  private let withDays: Bool

  package init(favoritesOnly: Bool, range: Range<Int>, withDays: Bool = true) {
    (self.favoritesOnly, self.range, self.withDays) = (favoritesOnly, range, withDays)
  }

  package func run(in vault: Vault) throws -> Timeline {
    try vault.catalog.read { snapshot in
      try vault.phone(granted: .pictures, in: snapshot)
      let scope = TimelineIndex.Scope(isFavoritesOnly: favoritesOnly, isForPhone: true)
      return try snapshot.timeline(of: scope).page(
        range.prefix(1000), withDays: withDays, in: snapshot)
    }
  }
}

/// ``GetThumbnails`` for a phone.
package struct PhoneThumbnail: VaultRequest, WireRequest {
  package static let name = "phone.thumbnail"
  package static let policy = Policy.use

  private let id: String

  package init(of id: String) { self.id = id }

  package func run(in vault: Vault) throws -> [UInt8]? {
    try GetThumbnails(of: [vault.pathForPhone(to: id).description]).run(in: vault)[0]
  }
}

/// ``GetPreview`` for a phone.
package struct PhonePreview: VaultRequest, WireRequest {
  package static let name = "phone.preview"
  package static let policy = Policy.use

  private let id: String

  package init(of id: String) { self.id = id }

  package func run(in vault: Vault) throws -> Preview {
    try GetPreview(of: vault.pathForPhone(to: id)).run(in: vault)
  }
}

/// ``ReadPreview`` for a phone.
package struct PhoneReadPreview: DownloadRequest, WireRequest {
  package static let name = "phone.read-preview"
  package static let policy = Policy.use

  private let id: String
  private let range: Range<Int>

  package init(of id: String, range: Range<Int>) { (self.id, self.range) = (id, range) }

  package func run(in vault: Vault, to sink: Sink) throws {
    try ReadPreview(of: vault.pathForPhone(to: id), range: range).run(in: vault, to: sink)
  }
}
