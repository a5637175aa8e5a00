import CofferCatalog
import CofferLedger
import CofferMedia

/// Gives a picture or a film in a form that browsers show, and converts it if need be.
struct Previewer {
  let vault: Vault

  func withPreview<Result>(
    of path: ItemPath, _ body: (StoredFile, MediaFormat, Conversion?) throws -> Result
  ) throws -> Result {
    try vault.catalog.holdingBlocks {
      let entry = try vault.catalog.read { try $0.item(path) }
      let file = try vault.storage.open(entry).file(attachment: nil, at: path)
      guard let facts = file.facts else {
        throw CofferError(
          .invalid, "'\(path)' is not known to be a picture or a film.", remedy: .examineMedia)
      }
      guard facts.canBeShown else {
        throw CofferError(
          .failed, "'\(path)' cannot be shown, but can be extracted. \(MediaWorker.Failure.refused)"
        )
      }
      if facts.suitsBrowsers { return try body(file, facts.format, nil) }
      let conversion = try vault.state.previews.conversion(
        of: PreviewCache.Source(item: entry.id, content: file.stream.id),
        spillingInto: vault.store.environment.scratchFolder, until: vault.monitor.cancellation
      ) { conversion, stop in
        let meter = Meter(vault.monitor, total: file.stream.size)
        do {
          try MediaWorker(vault.store.environment.workerSettings, until: stop).convert(
            facts, size: file.stream.size,
            from: vault.catalog.reader().source(of: file, at: path, meter: meter)
          ) { try conversion.write($1, at: $0) }
        } catch let failure as MediaWorker.Failure {
          throw CofferError(.failed, "'\(path)' cannot be shown, but can be extracted. \(failure)")
        }
      }
      return try body(file, facts.format, conversion)
    }
  }
}
