import CofferBlocks
import CofferCrypto
import CofferModel
import CofferSystem
import Synchronization

/// An open archive. Every chunk has a fixed place, so damage to one spares all the others.
package final class ArchiveReader: ArchiveSource {
  package let name: String
  package let inventory: Inventory
  private let chunks: Chunks
  private let positions: [String: Int]
  private let damage: Atomic<Bool>

  /// - Parameter key: Gives the archive's key for its salt, and the cost of its password if it has
  ///   one.
  package convenience init(
    at path: FilePath, in files: any FileLayer,
    key: ([UInt8], PasswordCost?) throws -> Key<Role.Archive>
  ) throws {
    try self.init(Self.open(path, in: files), name: path.description) { try key($0.salt, $0.cost) }
  }

  private init(_ file: any ReadableFile, name: String, key: (Preamble) throws -> Key<Role.Archive>)
    throws
  {
    let (preamble, isWhole) = try Self.preamble(of: file, name: name)
    let key = try key(preamble)
    guard preamble.isOpened(by: key) else {
      throw preamble.cost == nil
        ? CofferError(
          .locked,
          "\(name) opens only on the device that made it. Restore it there, and make a portable archive for any other."
        )
        : CofferError(
          .wrongPassword,
          "Wrong archive password. It is the one that was chosen for the backup, not the vault's.")
    }
    let chunks = Chunks(file: file, preamble: preamble, key: key.chunks)
    var (bytes, isSound) = ([UInt8](), isWhole)
    for index in 0..<preamble.inventoryChunks {
      var part = try chunks.read(index..<index + 1)
      if part.damaged > 0 {
        let other = preamble.chunks - preamble.inventoryChunks + index
        (part, isSound) = (try chunks.read(other..<other + 1), false)
      }
      guard part.damaged == 0 else {
        throw CofferError(
          .damaged,
          "\(name) is damaged at both its start and its end, so nothing in it can be found. Use another copy."
        )
      }
      bytes += part.plain
    }
    inventory = try Inventory(decoding: bytes[...], under: key.kek)
    positions = Dictionary(inventory.blocks.enumerated().map { ($1.path, $0) }) { first, _ in first
    }
    (self.name, self.chunks) = (name, chunks)
    damage = Atomic(!isSound)
  }

  /// Whether a file is an archive that has a password of its own.
  package static func hasPassword(at path: FilePath, in files: any FileLayer) throws -> Bool {
    try translatingErrors {
      try files.status(of: path, followingLinks: true)?.kind != .folder
        && preamble(of: open(path, in: files), name: path.description).0.cost != nil
    }
  }

  /// Reads every byte of an archive that has just been written from the disk, and throws unless all
  /// is as it should be.
  package static func readBack(
    _ file: any ReadableFile, _ monitor: Monitor, key: (_ salt: [UInt8]) throws -> Key<Role.Archive>
  ) throws {
    file.evict()
    let reader = try ArchiveReader(file, name: "The archive") {
      try key($0.salt)
    }
    let (chunks, count) = (reader.chunks, reader.chunks.preamble.chunks)
    let meter = Meter(monitor, total: count * Preamble.chunkSize)
    let pipeline = Pipeline<Int>()
    var damaged = reader.isDamaged ? 1 : 0
    for first in stride(from: 0, to: count, by: 16) {
      let range = first..<min(first + 16, count)
      // One thread reads, because the kernel reads ahead only of reads that come in order.
      let sealed = try chunks.sealed(range)
      damaged += try pipeline.submit { chunks.damaged(among: sealed, from: first) } ?? 0
      try meter.advance(by: range.count * Preamble.chunkSize)
    }
    while let more = try pipeline.next() { damaged += more }
    guard damaged == 0 else {
      throw CofferError(
        .failed,
        "The archive does not read back as it was written, and is not kept. Use another disk.")
    }
  }

  package var isDamaged: Bool { damage.load(ordering: .relaxed) }

  /// What is damaged in a block comes as zeros, which the block's own pages then show.
  package func get(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    let (blockSize, size) = (inventory.header.geometry.blockSize, Preamble.chunkSize)
    for file in files {
      guard let position = positions[file.path] else { continue }
      let start = chunks.preamble.inventoryChunks * size + position * blockSize
      let range = start / size..<(start + blockSize + size - 1) / size
      let (plain, damaged) = try chunks.read(range)
      if damaged > 0 { damage.store(true, ordering: .relaxed) }
      guard damaged < range.count else { continue }
      try take(
        file,
        plain.count == blockSize ? plain : Array(plain.dropFirst(start % size).prefix(blockSize)))
    }
  }

  private static func open(_ path: FilePath, in files: any FileLayer) throws -> any ReadableFile {
    guard let status = try files.status(of: path, followingLinks: true) else {
      throw CofferError(.notFound, "There is no archive \(path).", remedy: .checkArchivePath)
    }
    guard status.kind == .file else {
      throw CofferError(
        .invalid, "\(path) is not a regular file. Save the archive in one, and name that.")
    }
    return try files.open(path)
  }

  /// The first sound copy, and whether both are sound and the file has its full size.
  private static func preamble(of file: any ReadableFile, name: String) throws -> (Preamble, Bool) {
    let size = try file.status().size
    let ends = try [0, max(0, size - Preamble.size)].map { offset in
      var bytes = [UInt8](repeating: 0, count: Preamble.size)
      do { _ = try file.read(into: &bytes, bytes.indices, at: offset) } catch let error
        as SystemError
        where error.isDamage
      {}
      return bytes
    }
    let copies = try ends.compactMap { try Preamble($0, of: name) }
    guard let first = copies.first else {
      throw ends.contains(where: Preamble.isStart)
        ? CofferError(
          .damaged, "\(name) is damaged at both its start and its end. Use another copy.")
        : CofferError(.invalid, "\(name) is not a Coffer archive.", remedy: .importInstead)
    }
    return (first, copies == [first, first] && size == first.fileSize)
  }
}

private struct Chunks: Sendable {
  let file: any ReadableFile
  let preamble: Preamble
  let key: ChunkKey

  /// Opens some chunks. Those that are altered, cut off or unreadable come as zeros, and are counted.
  func read(_ range: Range<Int>) throws -> (plain: [UInt8], damaged: Int) {
    var plain = [UInt8](repeating: 0, count: range.count * Preamble.chunkSize)
    let cipher = ChunkCipher(key)
    let damaged = try range.count { index in
      let offset = (index - range.lowerBound) * Preamble.chunkSize
      return try !open(sealed(index..<index + 1)[...], index, cipher, into: &plain, at: offset)
    }
    return (plain, damaged)
  }

  /// The bytes of some chunks, with zeros for what is cut off, or for all if any is unreadable.
  func sealed(_ range: Range<Int>) throws -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: range.count * Preamble.sealedChunkSize)
    let start = Preamble.size + range.lowerBound * Preamble.sealedChunkSize
    do {
      _ = try file.read(into: &bytes, bytes.indices, at: start)
    } catch let error as SystemError where error.isDamage {
      bytes.wipe()
    }
    return bytes
  }

  /// How many of the chunks in `sealed` do not open.
  func damaged(among sealed: [UInt8], from first: Int) -> Int {
    let (cipher, size) = (ChunkCipher(key), Preamble.sealedChunkSize)
    var plain = [UInt8](repeating: 0, count: Preamble.chunkSize)
    return (0..<sealed.count / size).count {
      !open(sealed[$0 * size..<($0 + 1) * size], first + $0, cipher, into: &plain, at: 0)
    }
  }

  /// A chunk that does not open leaves zeros.
  private func open(
    _ sealed: ArraySlice<UInt8>, _ index: Int, _ cipher: ChunkCipher, into plain: inout [UInt8],
    at offset: Int
  ) -> Bool {
    let isLast = index == preamble.chunks - 1
    return (try? cipher.open(sealed, index: index, isLast: isLast, into: &plain, at: offset)) != nil
  }
}
