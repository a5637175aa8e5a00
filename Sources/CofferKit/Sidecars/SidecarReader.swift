import CofferBlocks
import CofferCatalog
import CofferCrypto
import CofferExchange
import CofferLedger
import CofferMedia
import CofferSystem

/// Reads stored sidecars, each at most once. Its user holds the blocks lock.
final class SidecarReader {
  /// Those that could not be read, and why.
  private(set) var faults: [Identifier: CofferError] = [:]
  private let vault: Vault
  private let reader: StreamReader
  private var worker: MediaWorker?
  private var outage: MediaWorker.Failure?
  private var parsed: [Identifier: TakeoutJSON?] = [:]
  private var examined: [Identifier: SidecarFacts?] = [:]

  init(_ vault: Vault) { (self.vault, reader) = (vault, vault.catalog.reader()) }

  /// Nil unless it is Google's.
  func json(_ file: PictureFolder.File) throws -> TakeoutJSON? {
    if let known = parsed[file.entry.id] { return known }
    let json = try read(file, limit: TakeoutJSON.sizeLimit) { content -> TakeoutJSON? in
      var bytes: [UInt8] = []
      defer { bytes.wipe() }
      try reading("It") { try reader.read(content, meter: nil) { bytes += $0 } }
      do { return try TakeoutJSON(bytes, named: file.name) } catch {
        throw CofferError(reading: error)
      }
    }
    parsed[file.entry.id] = .some(json)
    return json
  }

  func sidecar(_ file: PictureFolder.File) throws -> TakeoutJSON.Sidecar? {
    if case .sidecar(let sidecar)? = try json(file) { sidecar } else { nil }
  }

  func xmp(_ file: PictureFolder.File) throws -> SidecarFacts? {
    if let known = examined[file.entry.id] { return known }
    let facts = try read(file, limit: SidecarFacts.sizeLimit) { content -> SidecarFacts? in
      if let outage { throw outage }
      let worker =
        try self.worker
        ?? MediaWorker(vault.store.environment.workerSettings, until: vault.monitor.cancellation)
      self.worker = worker
      do {
        return try worker.readSidecar(size: content.stream.size) { [reader] range, sink in
          try reading("It") { try reader.read(content, range: range, meter: nil, to: sink) }
        }
      } catch let failure as MediaWorker.Failure {
        if case .unavailable = failure { outage = failure }
        throw failure
      }
    }
    examined[file.entry.id] = .some(facts)
    return facts
  }

  private func read<Result>(
    _ file: PictureFolder.File, limit: Int, _ parse: (StoredFile) throws -> Result?
  ) throws -> Result? {
    try vault.monitor.cancellation.check()
    do {
      let content = try vault.content(of: file)
      guard content.stream.size <= limit else {
        throw CofferError(.invalid, "Such a sidecar may have at most \(limit >> 20) MiB.")
      }
      return try parse(content)
    } catch  where CofferError(error).kind != .cancelled {
      faults[file.entry.id] = CofferError(error)
      return nil
    }
  }
}
