import CofferCatalog
import CofferSystem

/// Writes files to the disk, as ``Vault/extract(_:into:replacing:withoutLocation:)`` describes.
package struct Extract: VaultRequest, WireRequest {
  package static let name = "file.extract"
  package static let policy = Policy.use

  /// What happens where a file with other bytes has the name. One with the same bytes is left as it is.
  package enum IfTaken: Codable, Sendable { case refuse, replace, keepBoth }

  private let paths: [ItemPath]
  private var folder: FilePath
  private let ifTaken: IfTaken
  private let withoutLocation: Bool

  /// Of several that have one name, the later ones get numbers.
  package init(
    _ paths: [ItemPath], into folder: FilePath, ifTaken: IfTaken, withoutLocation: Bool = false
  ) {
    (self.paths, self.folder) = (paths, folder)
    (self.ifTaken, self.withoutLocation) = (ifTaken, withoutLocation)
  }

  package func run(in vault: Vault) throws -> Outcome {
    try vault.catalog.holdingBlocks {
      let plan = try vault.catalog.read { try ExtractionPlan(paths, into: folder, from: $0) }
      if plan.passedOver > 0 {
        let count =
          plan.passedOver == 1
          ? "1 item that is not a file was" : "\(plan.passedOver) items that are not files were"
        vault.monitor.tell(Message("\(count) left out.", remedy: .exportTheRest))
      }
      for folder in plan.locked { vault.monitor.tell(.leftOut(locked: folder)) }
      let extraction = Extraction(
        plan, from: vault, ifTaken: ifTaken,
        remover: withoutLocation ? try LocationRemover(in: vault) : nil)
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
