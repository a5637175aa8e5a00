import CofferBlocks
import CofferCatalog
import CofferLedger
import CofferMedia
import CofferSystem

/// Has the workers copy pictures and films without their positions, and checks each copy. It gives a
/// copy that has passed, or throws: never the original. For one thread.
final class LocationRemover {
  private let vault: Vault
  private let reader: StreamReader
  private let worker: MediaWorker

  init(in vault: Vault) throws {
    (self.vault, reader) = (vault, vault.catalog.reader())
    worker = MediaWorker(
      try vault.store.environment.workerSettings, until: vault.monitor.cancellation)
  }

  /// Nil if the file is no picture or film.
  func copy(of file: StoredFile, named name: Name, at path: ItemPath, meter: Meter) throws
    -> CleanCopy?
  {
    let size = file.stream.size
    guard size > 0 else { return nil }
    do {
      guard let facts = try facts(of: file, named: name, at: path) else { return nil }
      let source = reader.source(of: file, at: path, meter: meter)
      return facts.format.kind == .film
        ? try copy(ofFilm: facts, size: size, from: source)
        : try copy(ofPicture: facts, size: size, from: source)
    } catch let failure as MediaWorker.Failure {
      throw CofferError(
        .failed,
        "The location cannot be removed from '\(path)' for sure, so no copy was made. \(failure) "
          + "Its original can still be saved.")
    }
  }

  /// Whatever has the signature or the name of a picture or a film counts as one, even if no worker
  /// can read it.
  private func facts(of file: StoredFile, named name: Name, at path: ItemPath) throws -> MediaFacts?
  {
    let isExamined = file.findings?.isOutdated == false
    if isExamined, let facts = file.facts { return facts }
    let source = reader.source(of: file, at: path, meter: nil)
    var head: [UInt8] = []
    try source(0..<256) { head += $0 }
    let guess =
      file.facts?.format ?? MediaFormat(startingWith: head[...]) ?? MediaFormat(namedBy: name.bytes)
      ?? Self.unreadFormat(of: head, named: name)
    for kind: MediaFormat.Kind in guess?.kind == .film ? [.film, .picture] : [.picture, .film]
    where !isExamined {
      do {
        if let found = try worker.examine(as: kind, size: file.stream.size, from: source) {
          return found.facts
        }
      } catch MediaWorker.Failure.refused {
        continue
      } catch MediaWorker.Failure.unavailable
        where guess == nil && !MediaFormat.isLikely(named: name.bytes)
      {
        // Documents can be saved where the workers are not installed.
        continue
      }
    }
    return guess.map { MediaFacts(format: $0) }
  }

  /// A camcorder's film, or Photoshop's own file. Both can hold a position where no worker can show them.
  private static func unreadFormat(of head: [UInt8], named name: Name) -> MediaFormat? {
    if head.starts(with: "8BPS".utf8) { return .otherPicture }
    let isStream =
      head.count > 196 && [(0, 188), (4, 196)].contains { head[$0] == 0x47 && head[$1] == 0x47 }
    return isStream && MediaFormat.isLikely(named: name.bytes) ? .transportStream : nil
  }

  private func copy(ofPicture facts: MediaFacts, size: Int, from source: MediaWorker.Source) throws
    -> CleanCopy
  {
    // A date from the file's name goes with the name.
    let taken = facts.dating.flatMap { $0.source < .name ? $0.time : nil }
    do {
      let copy = blank(ending: nil, for: size)
      try worker.removeLocation(ofPictureTaken: taken, size: size, from: source, to: copy.write)
      try check(copy, against: facts) {
        ($0.format, $0.width, $0.height) == (facts.format, facts.width, facts.height)
      }
      return copy
    } catch MediaWorker.Failure.refused {
      let jpeg = try worker.jpeg(side: MediaJob.previewSide, size: size, from: source)
      let plain = blank(ending: nil, for: jpeg.count)
      try plain.write(at: 0, jpeg[...])
      let copy = blank(ending: ".jpg", for: jpeg.count)
      try worker.removeLocation(
        ofPictureTaken: taken, size: plain.size, from: plain.read, to: copy.write)
      try check(copy, against: facts) { $0.format == .jpeg }
      return copy
    }
  }

  private func copy(ofFilm facts: MediaFacts, size: Int, from source: MediaWorker.Source) throws
    -> CleanCopy
  {
    let endings: [Wrapping: String] = [.quickTime: ".mov", .matroska: ".mkv"]
    for wrapping in Wrapping.allCases {
      do {
        let copy = blank(ending: endings[wrapping], for: size)
        try worker.removeLocation(ofFilmInto: wrapping, size: size, from: source, to: copy.write)
        try check(copy, against: facts) { ($0.width, $0.height) == (facts.width, facts.height) }
        return copy
      } catch MediaWorker.Failure.refused { continue }
    }
    throw MediaWorker.Failure.refused
  }

  /// Has the libraries, which took no part in choosing what stays, read the copy.
  ///
  /// - Parameter isAlike: Asked only if the original can be shown.
  private func check(
    _ copy: CleanCopy, against original: MediaFacts, isAlike: (MediaFacts) -> Bool
  ) throws {
    let found = try worker.examine(as: original.format.kind, size: copy.size, from: copy.read)?
      .facts
    guard copy.size > 0, found?.position == nil, found?.motion == nil,
      !original.canBeShown || found.map({ $0.canBeShown && isAlike($0) }) == true
    else { throw MediaWorker.Failure.refused }
  }

  private func blank(ending: String?, for size: Int) -> CleanCopy {
    CleanCopy(
      ending: ending, sizeLimit: 4 * size + (16 << 20),
      spillingInto: vault.store.environment.scratchFolder)
  }
}
