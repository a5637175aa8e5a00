import CofferCatalog
import CofferExchange
import CofferLedger
import CofferSystem

/// Stores all that the ZIP archives or folders of a Takeout hold, as ``PutFiles`` does a folder.
package struct ImportTakeout: VaultRequest, WireRequest {
  package static let name = "takeout.import"
  package static let policy = Policy.use

  private var sources: [FilePath]
  private let folder: ItemPath

  package init(_ sources: [FilePath], into folder: ItemPath) {
    (self.sources, self.folder) = (sources, folder)
  }

  package func run(in vault: Vault) throws -> Outcome {
    let files = try sources.map { path in
      try introducing(path) { try ImportFile(at: path, until: vault.monitor.cancellation) }
    }
    return try vault.unpack(takeout: files, in: folder, isWhole: true)
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    sources = try sources.map(resolve)
  }

  package func restorePaths(in outcome: Outcome) -> Outcome { outcome.asGiven(sources) }
}

/// The same for one of its ZIP archives that comes as a stream, and so waits in a sealed temporary file.
/// ``FinishUploads`` follows the last.
package struct ImportTakeoutPart: UploadRequest, WireRequest {
  package static let name = "takeout.import-part"
  package static let policy = Policy.use

  /// What messages call it.
  private let title: String
  private let folder: ItemPath

  package init(called title: String, into folder: ItemPath) {
    (self.title, self.folder) = (title, folder)
  }

  package func run(in vault: Vault, from source: Source) throws -> Outcome {
    try vault.catalog.read { try $0.requireOpen(folder) }
    let meter = Meter(vault.monitor, total: nil)
    return try withoutActuallyEscaping(source) { source in
      let stream = ByteStream(filledBy: { buffer, range in
        let count = try source(&buffer, range)
        try meter.advance(by: count)
        return count
      })
      let file = try introducing(title) { try ImportFile(name: title, stream: stream) }
      return try vault.unpack(takeout: [file], in: folder, isWhole: false)
    }
  }
}

private func introducing<Result>(_ name: some CustomStringConvertible, _ body: () throws -> Result)
  throws -> Result
{
  do { return try body() } catch  where !(error is Cancelled) {
    throw CofferError(reading: error).introduced(by: "\(name):")
  }
}

extension Vault {
  fileprivate func unpack(takeout files: [ImportFile], in folder: ItemPath, isWhole: Bool) throws
    -> Outcome
  {
    let archives = try files.filter { $0.folder == nil }.map { file in
      try introducing(file.name) {
        let archive = try file.zip()
        guard file.isPartOfTakeout, !archive.entries.contains(where: \.isEncrypted) else {
          throw CofferError(.invalid, "It is not as Google Takeout makes it. Download it again.")
        }
        return (name: FilePath(bytes: Array(file.name.utf8)), archive: archive)
      }
    }
    return try catalog.holdingBlocks {
      let target = try catalog.read { snapshot in
        try snapshot.requireOpen(folder)
        return snapshot.spelling(of: folder)
      }
      var tree = try SourceTree(
        files.compactMap(\.folder).map { ($0, nil) }, in: target, isMoving: false, listed: nil,
        for: self)
      for (name, archive) in archives { tree.add(archive, named: name, in: target) }
      // It is the latest import now, and to undo that must not take back an earlier one.
      try ContentWriter(catalog, total: nil).commit { transaction in
        try transaction.setState(LastImport(mark: .random()))
        return ((), [])
      }
      let intake = FileIntake(tree, into: self, protection: Protection(), isMoving: false)
      do { try intake.importTakeout(isWhole: isWhole) } catch {
        throw intake.outcome.interrupted(by: error, done: "stored")
      }
      return intake.outcome
    }
  }
}
