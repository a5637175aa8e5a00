import CofferCatalog
import CofferSystem

/// Stores files and whole folders, as ``Vault/put(_:in:moving:replacing:)`` describes.
package struct PutFiles: VaultRequest, WireRequest {
  private enum CodingKeys: CodingKey { case sources, folder, keeping, moving, replacing }

  package static let name = "file.put"
  package static let policy = Policy.use

  private var sources: [Named]
  private let folder: ItemPath
  private let keeping: Keeping
  private let moving: Bool
  private let replacing: Bool
  /// It stays in this process.
  package var listed: EarlyListing?

  package init(
    _ sources: [Named], in folder: ItemPath, keeping: Keeping = .usual, moving: Bool,
    replacing: Bool
  ) {
    self.sources = sources
    self.folder = folder
    self.keeping = keeping
    self.moving = moving
    self.replacing = replacing
  }

  package func run(in vault: Vault) throws -> Outcome {
    try vault.catalog.holdingBlocks {
      let target = try vault.catalog.read { snapshot in
        try snapshot.requireOpen(folder)
        return snapshot.spelling(of: folder)
      }
      let protection = try keeping.protection(in: vault)
      let intake = FileIntake(
        try SourceTree(
          sources.map { ($0.path, $0.title) }, in: target, isMoving: moving, listed: listed,
          for: vault),
        into: vault,
        protection: protection, isMoving: moving)
      do { try intake.put(replacing: replacing) } catch {
        throw intake.outcome.interrupted(by: error, done: "stored")
      }
      return intake.outcome
    }
  }

  package mutating func resolvePaths(by resolve: (FilePath) throws -> FilePath) throws {
    sources = try sources.map { source in
      let path = try resolve(source.path)
      return Named(
        path, title: source.title ?? (path.name == source.path.name ? nil : Name(source.path.name)))
    }
  }

  package func restorePaths(in outcome: Outcome) -> Outcome { outcome.asGiven(sources.map(\.path)) }
}

extension PutFiles {
  package struct Named: Codable {
    fileprivate let path: FilePath
    fileprivate let title: Name?

    /// - Parameter title: In place of its own name.
    package init(_ path: FilePath, title: Name? = nil) { (self.path, self.title) = (path, title) }
  }
}
