import CofferCatalog
import CofferLedger
import CofferMedia

/// Notes findings that no worker has made, in one commit. The simulation and the benchmark use it.
package struct NoteFindings: VaultRequest {
  package static let policy = Policy.use

  /// - Parameter derived: A thumbnail and words, end to end.
  package typealias Made = (path: ItemPath, findings: Findings, derived: [UInt8]?)

  private let made: [Made]

  package init(_ made: [Made]) { self.made = made }

  package func run(in vault: Vault) throws {
    try vault.catalog.holdingBlocks {
      let notes = try vault.catalog.read { snapshot in
        try made.compactMap { path, findings, derived in
          try FileToExamine(snapshot.item(path), in: snapshot.tree, of: vault) { _ in true }
            .map { NoteWriter.Note(subject: $0, findings: findings, derived: derived) }
        }
      }
      _ = try NoteWriter(catalog: vault.catalog).write(notes)
    }
  }
}
