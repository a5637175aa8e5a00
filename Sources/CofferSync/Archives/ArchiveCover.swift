import CofferCrypto
import CofferModel
import CofferSystem

/// All that can be read of an archive with no key: what lies at its start, and again at its end.
package struct ArchiveCover: Sendable {
  let preamble: Preamble
  /// Nil if it is of a kind that has none, or if both copies are damaged.
  package let table: KeyTable?
  /// Whether both ends are sound, and the file has its full size.
  let isWhole: Bool

  package var kind: ArchiveKind { preamble.kind }
  /// Random, so it tells this archive from every other.
  package var salt: [UInt8] { preamble.salt }

  package init(at path: FilePath, in files: any FileLayer) throws {
    self = try translatingErrors { try Self(of: Self.open(path, in: files), name: "\(path)") }
  }

  init(of file: any ReadableFile, name: String) throws {
    let size = try file.status().size
    /// What is unreadable or cut off comes as zeros.
    func ends(after margin: Int, count: Int) throws -> [[UInt8]] {
      try [margin, max(0, size - margin - count)].map { offset in
        var bytes = [UInt8](repeating: 0, count: count)
        do { _ = try file.read(into: &bytes, bytes.indices, at: offset) } catch let error
          as SystemError where error.isDamage
        {}
        return bytes
      }
    }
    let outermost = try ends(after: 0, count: Preamble.size)
    let preambles = try outermost.compactMap { try Preamble($0, of: name) }
    guard let first = preambles.first else {
      throw outermost.contains(where: Preamble.isStart)
        ? CofferError.bothEndsDamaged(of: name)
        : CofferError(.invalid, "\(name) is not a Coffer archive.", remedy: .importInstead)
    }
    let hasTable = first.kind == .standard
    let tables =
      hasTable ? try ends(after: Preamble.size, count: KeyTable.size).filter(first.isTable) : []
    preamble = first
    table = tables.first.map { KeyTable($0, salt: first.salt) }
    isWhole =
      preambles == [first, first] && size == first.fileSize && (!hasTable || tables.count == 2)
  }

  package func isOpened(by key: Key<Role.Archive>) -> Bool { preamble.isOpened(by: key) }

  static func open(_ path: FilePath, in files: any FileLayer) throws -> any ReadableFile {
    guard let status = try files.status(of: path, followingLinks: true) else {
      throw CofferError(.notFound, "There is no archive \(path).", remedy: .checkArchivePath)
    }
    guard status.kind == .file else {
      throw CofferError(
        .invalid, "\(path) is not a regular file. Save the archive in one, and name that.")
    }
    return try files.open(path)
  }
}

extension CofferError {
  package static func bothEndsDamaged(of archive: String) -> CofferError {
    CofferError(.damaged, "\(archive) is damaged at both its start and its end. Use another copy.")
  }
}
