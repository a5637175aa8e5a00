import CofferCatalog
import CofferLedger

/// A file's bytes, or an attachment's, in order and only once they are authenticated.
package struct ReadFile: DownloadRequest, WireRequest {
  package static let name = "file.read"
  package static let policy = Policy.use

  private let path: ItemPath
  private let attachment: Name?
  /// Only the chunks that hold it are opened.
  private let range: Range<Int>?

  package init(_ path: ItemPath, attachment: Name? = nil, range: Range<Int>? = nil) {
    (self.path, self.attachment, self.range) = (path, attachment, range)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    try vault.catalog.holdingBlocks {
      let file = try vault.catalog.read {
        try vault.storage.open($0.item(path)).file(attachment: attachment, at: path)
      }
      let meter = Meter(
        vault.monitor, total: (range ?? 0..<Int.max).clamped(to: 0..<file.stream.size).count)
      try reading("'\(path)'") {
        try vault.catalog.reader().read(file, range: range, meter: meter, to: sink)
      }
    }
  }
}
