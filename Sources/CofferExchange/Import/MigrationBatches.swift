import CofferModel

/// Which parts of each export of Google Authenticator have been seen, in whatever files and order.
struct MigrationBatches {
  private struct Batch: Hashable {
    let id: Int
    let size: Int
  }

  /// Room for 10,000 accounts.
  private static let sizes = 2...1000

  private var seen: [Batch: (file: String, indices: Set<Int>)] = [:]

  mutating func note(part index: Int, of size: Int, batch id: Int, in file: String) {
    guard Self.sizes.contains(size) else { return }
    seen[Batch(id: id, size: size), default: (file, [])].indices.insert(index)
  }

  var warnings: [(place: ImportReport.Place, message: Message)] {
    seen.sorted { $0.key.id < $1.key.id }.compactMap { batch, parts in
      var missing = (0..<batch.size).filter { !parts.indices.contains($0) }.map { "\($0 + 1)" }
      guard let last = missing.popLast() else { return nil }
      let which =
        missing.isEmpty
        ? "part \(last) is missing. Import it"
        : "parts \(missing.joined(separator: ", ")) and \(last) are missing. Import them"
      return (
        ImportReport.Place(file: parts.file),
        "Google Authenticator made this export in \(batch.size) parts, and \(which) too, if you have not yet."
      )
    }
  }
}
