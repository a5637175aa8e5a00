import CofferSystem

/// A downloaded list of breached passwords: one file of whole hashes, or a folder with a file for
/// each prefix, such as `21BD1.txt`.
package struct HashList: BreachSource {
  /// Room for two lines, of which the first may be partial.
  private static let window = 256
  private static let lineSize = 44
  private static let samples = 1024

  private let path: FilePath
  private let files: any FileLayer
  private let stop: Cancellation
  /// A larger file is searched by halves if it is in order, and so is never read whole.
  package var scanLimit = 16 << 20

  package init(at path: FilePath, in files: any FileLayer, until stop: Cancellation) {
    self.path = path
    self.files = files
    self.stop = stop
  }

  package func look(up hashes: [PasswordHash], into counts: inout [PasswordHash: Int]) throws {
    if try files.status(of: path, followingLinks: true)?.kind == .folder {
      return try look(inFolderFor: hashes, into: &counts)
    }
    let file = try files.open(files.resolve(path))
    let size = try file.status().size
    guard size > scanLimit, let ends = try ends(ifSorted: file, size: size) else {
      return counts.merge(try scan(file, for: hashes)) { $1 }
    }
    // Hashes are spread evenly, so room for forty more beyond the ends means that part is missing.
    let beyond = ends.lowerBound.position + 1 - ends.upperBound.position
    let isWhole = beyond * Double(size / Self.lineSize) < 40
    for hash in hashes where isWhole || ends.contains(hash) {
      try stop.check()
      counts[hash] = try search(file, size: size, for: hash)
    }
    guard hashes.allSatisfy({ counts[$0] != nil }) else {
      throw BreachError("Part of the list \(path) is missing. Download it again.")
    }
  }

  private func look(inFolderFor hashes: [PasswordHash], into counts: inout [PasswordHash: Int])
    throws
  {
    var missing = 0
    for group in hashes.byPrefix {
      try stop.check()
      let names = [group[0].prefix, group[0].prefix.lowercased()].flatMap { [$0 + ".txt", $0] }
      var text = [UInt8](repeating: 0, count: 1 << 20)
      let count = try names.map(path.appending).first(where: files.exists).map {
        try files.open($0).read(into: &text, text.indices, at: 0)
      }
      guard let count, count < text.count,
        let found = HashLine.counts(of: group, inRange: text[..<count])
      else {
        missing += 1
        continue
      }
      counts.merge(found) { $1 }
    }
    guard missing == 0 else {
      throw BreachError(
        "Of the files needed from \(path), \(missing) \(missing == 1 ? "is" : "are") missing or not "
          + "lists of SHA-1 hashes. Download them again.")
    }
  }

  /// Reads every line, in whatever order they are.
  private func scan(_ file: any ReadableFile, for hashes: [PasswordHash]) throws -> [PasswordHash:
    Int]
  {
    var counts = Dictionary(uniqueKeysWithValues: hashes.map { ($0, 0) })
    var buffer = [UInt8](repeating: 0, count: 1 << 20)
    var (offset, number, isEmpty) = (0, 0, true)
    while case let count = try file.read(into: &buffer, buffer.indices, at: offset), count > 0 {
      try stop.check()
      let end = count < buffer.count ? count : buffer.lastIndex(of: 10) ?? count
      let text = offset == 0 ? buffer[..<end].withoutByteOrderMark : buffer[..<end]
      for text in text.split(separator: 10, omittingEmptySubsequences: false) {
        number += 1
        if text.isBlank { continue }
        guard let line = HashLine(text) else { throw notHashes("Line \(number) of") }
        if let known = counts[line.hash] { counts[line.hash] = max(known, line.count) }
        isEmpty = false
      }
      offset += end + 1
    }
    guard !isEmpty else { throw BreachError("The list \(path) is empty. Download it again.") }
    return counts
  }

  /// The first and last hashes, if those and evenly spaced ones between them are in order.
  private func ends(ifSorted file: any ReadableFile, size: Int) throws -> ClosedRange<PasswordHash>?
  {
    let spaced = (0..<Self.samples).map { $0 * (size / Self.samples) }
    let offsets = Set(spaced + stride(from: max(0, size - Self.window), to: size, by: 32)).sorted()
    guard let hashes = try? offsets.compactMap({ try line(from: $0, in: file)?.hash }),
      let first = hashes.first, let last = hashes.last, hashes == hashes.sorted()
    else { return nil }
    return first...last
  }

  private func search(_ file: any ReadableFile, size: Int, for hash: PasswordHash) throws -> Int {
    var (low, high) = (0, size)
    while low < high {
      let middle = (low + high) / 2
      if let line = try line(from: middle, in: file), line.hash < hash {
        low = middle + 1
      } else {
        high = middle
      }
    }
    return try line(from: low, in: file).flatMap { $0.hash == hash ? $0.count : nil } ?? 0
  }

  /// The first line that starts at `offset` or later. Nil if there is none.
  private func line(from offset: Int, in file: any ReadableFile) throws -> HashLine? {
    var buffer = [UInt8](repeating: 0, count: Self.window)
    let count = try file.read(into: &buffer, buffer.indices, at: max(0, offset - 1))
    let rest =
      offset == 0 ? buffer[..<count].withoutByteOrderMark : buffer[..<count].drop { $0 != 10 }
    let text = rest.split(separator: 10).first { !$0.isBlank }
    if text == nil && count < buffer.count { return nil }
    guard let line = text.flatMap({ HashLine($0) }) else { throw notHashes("Part of") }
    return line
  }

  private func notHashes(_ place: String) -> BreachError {
    BreachError(
      "\(place) \(path) is not a SHA-1 hash with an optional count. "
        + "Download the SHA-1 list, not the NTLM one, and unpack it.")
  }
}
