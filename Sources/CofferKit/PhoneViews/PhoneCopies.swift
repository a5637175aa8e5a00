/// ``PrepareCopy`` for a phone.
package struct PhonePrepareCopy: VaultRequest, WireRequest {
  package static let name = "phone.prepare-copy"
  package static let policy = Policy.use

  private let id: String
  private let attachment: Name?

  package init(of id: String, attachment: Name?) { (self.id, self.attachment) = (id, attachment) }

  package func run(in vault: Vault) throws -> PrepareCopy.Prepared? {
    if attachment != nil { try vault.phone(granted: .items) }
    return try PrepareCopy(of: vault.pathForPhone(to: id), attachment: attachment).run(in: vault)
  }
}

/// ``ReadCopy`` for a phone.
package struct PhoneReadCopy: DownloadRequest, WireRequest {
  package static let name = "phone.read-copy"
  package static let policy = Policy.use

  private let id: String
  private let attachment: Name?
  private let range: Range<Int>

  package init(of id: String, attachment: Name?, range: Range<Int>) {
    (self.id, self.attachment, self.range) = (id, attachment, range)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    if attachment != nil { try vault.phone(granted: .items) }
    try ReadCopy(of: vault.pathForPhone(to: id), attachment: attachment, range: range)
      .run(in: vault, to: sink)
  }
}
