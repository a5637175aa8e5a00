import CofferCatalog
import CofferSystem

/// Writes files to the disk, as ``Vault/extract(_:into:replacing:)`` describes.
package struct Extract: VaultRequest, WireRequest {
  package static let name = "file.extract"
  package static let policy = Policy.use

  private let path: ItemPath
  private var folder: FilePath
  private let replacing: Bool

  package init(_ path: ItemPath, into folder: FilePath, replacing: Bool) {
    (self.path, self.folder, self.replacing) = (path, folder, replacing)
  }

  package func run(in vault: Vault) throws -> Outcome {
    try vault.catalog.holdingBlocks {
      let plan = try vault.catalog.read { try ExtractionPlan(path, into: folder, from: $0) }
      if plan.passedOver > 0 {
        let count =
          plan.passedOver == 1
          ? "1 item that is not a file was" : "\(plan.passedOver) items that are not files were"
        vault.monitor.tell(Message("\(count) left out.", remedy: .exportTheRest))
      }
      for folder in plan.locked { vault.monitor.tell(.leftOut(locked: folder)) }
      let extraction = Extraction(plan, from: vault, replacing: replacing)
      do { try extraction.run() } catch {
        throw extraction.outcome.interrupted(by: error, done: "written")
      }
      return extraction.outcome
    }
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    folder = try resolve(folder)
  }

  package func restorePaths(in outcome: Outcome) -> Outcome { outcome.asGiven([folder]) }
}
