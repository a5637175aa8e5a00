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

  /// - Parameter key: Gives the archive's key.
  package convenience init(
    at path: FilePath, in files: any FileLayer, key: (ArchiveCover) throws -> Key<Role.Archive>
  ) throws {
    try self.init(ArchiveCover.open(path, in: files), name: path.description, key: key)
  }

  private init(
    _ file: any ReadableFile, name: String, key: (ArchiveCover) throws -> Key<Role.Archive>
  ) throws {
    let cover = try ArchiveCover(of: file, name: name)
    let (preamble, key) = (cover.preamble, try key(cover))
    guard cover.isOpened(by: key) else { throw cover.kind.refusal(of: name) }
    let chunks = Chunks(file: file, preamble: preamble, key: key.chunks)
    var (bytes, isSound) = ([UInt8](), cover.isWhole)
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
    let status = try translatingErrors { try files.status(of: path, followingLinks: true) }
    guard status?.kind != .folder, case .ownPassword = try ArchiveCover(at: path, in: files).kind
    else { return false }
    return true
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
}

extension ArchiveKind {
  /// What to say of a key that is not the archive's.
  fileprivate func refusal(of name: String) -> CofferError {
    switch self {
    case .standard:
      CofferError(.damaged, "\(name) has been altered, and does not open. Use another copy.")
    case .ownPassword:
      CofferError(
        .wrongPassword,
        "Wrong archive password. It is the one that was chosen for the backup, not the vault's.")
    case .device:
      CofferError(
        .locked,
        "\(name) opens only on the device that made it. Restore it there, and make an ordinary archive for any other."
      )
    }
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
    let start = preamble.margin + range.lowerBound * Preamble.sealedChunkSize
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
