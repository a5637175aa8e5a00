/// The bytes that ``PrepareCopy`` describes.
package struct ReadCopy: DownloadRequest, WireRequest {
  package static let name = "file.read-copy"
  package static let policy = Policy.use

  private let path: ItemPath
  private let attachment: Name?
  private let range: Range<Int>

  package init(of path: ItemPath, attachment: Name? = nil, range: Range<Int>) {
    (self.path, self.attachment, self.range) = (path, attachment, range)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    guard
      let (copy, source) = try PrepareCopy(of: path, attachment: attachment).waitingCopy(in: vault)
    else { throw CofferError(.invalid, "'\(path)' is no picture or film. Save it as it is.") }
    try copy.read(range) {
      try vault.monitor.cancellation.check()
      try sink($0)
    }
    if range.upperBound >= copy.size { vault.state.copies.drop(source) }
  }
}
