import CofferCatalog

/// The bytes that ``GetPreview`` describes. Only the chunks that hold the range are opened.
package struct ReadPreview: DownloadRequest, WireRequest {
  package static let name = "media.read"
  package static let policy = Policy.use

  private let path: ItemPath
  private let range: Range<Int>?

  package init(of path: ItemPath, range: Range<Int>?) {
    (self.path, self.range) = (path, range)
  }

  package func run(in vault: Vault, to sink: Sink) throws {
    try Previewer.of(path, in: vault) { previewer in
      let range = range ?? 0..<Int.max
      guard let conversion = try previewer.conversion() else {
        return try previewer.original(meter: Meter(vault.monitor, total: nil))(range, sink)
      }
      try conversion.read(range) {
        try vault.monitor.cancellation.check()
        try sink($0)
      }
    }
  }
}
