import CofferCatalog

/// Examines the files in sight that have not been examined. It commits as it goes, and is quick when
/// there are none. The outcome counts the thumbnails, and names the files that could not be decoded.
package struct MakeThumbnails: VaultRequest, WireRequest {
  package static let name = "media.examine"
  package static let policy = Policy.use

  /// Whether to include those that were found to be no picture or film.
  private let again: Bool

  package init(again: Bool) { self.again = again }

  package func run(in vault: Vault) throws -> Outcome {
    let tree = try vault.catalog.read { $0.tree }
    let subjects = try tree.entries.values.compactMap { entry in
      try FileToExamine(entry, in: tree, of: vault) {
        ExaminationKind.facts.isDue(after: $0) || again && $0?.derived == nil
      }
    }
    let examination = try Examination(.facts, of: subjects, .asked, in: vault)
    try examination.run()
    return examination.outcome
  }
}
