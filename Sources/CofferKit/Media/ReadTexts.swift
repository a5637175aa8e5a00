import CofferCatalog
import CofferMedia

/// Reads the text of the pictures and PDFs in sight that have been examined, but not read. It commits
/// as it goes. The outcome counts the files that had any, and names those that could not be read.
package struct ReadTexts: VaultRequest, WireRequest {
  package static let name = "media.read-texts"
  package static let policy = Policy.use

  /// Whether it is a failure if the worker for text is not installed.
  private let isRequired: Bool

  package init(isRequired: Bool) { self.isRequired = isRequired }

  package func run(in vault: Vault) throws -> Outcome {
    let environment = vault.store.environment
    guard environment.readsText else {
      guard isRequired else { return Outcome() }
      let program = WorkerProgram.text.path(in: try environment.workerSettings.folder)
      throw MediaWorker.Failure.unavailable(program, .text)
    }
    let tree = try vault.catalog.read { $0.tree }
    let subjects = try tree.entries.values.compactMap {
      try FileToExamine($0, in: tree, of: vault, if: ExaminationKind.text.isDue)
    }
    let examination = try Examination(.text, of: subjects, .asked, in: vault)
    try examination.run()
    return examination.outcome
  }
}
