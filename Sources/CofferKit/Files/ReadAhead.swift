import CofferBlocks
import CofferCrypto
import CofferSystem

/// Reads and seals small files on all cores before their turn comes. One thread drives it.
final class ReadAhead {
  struct File: Sendable {
    let content: SealedStream
    let key: Key<Role.Content>
    let date: Instant
    let isMedia: Bool
  }

  private static let sizeLimit = 256 << 10
  /// How many files one job takes.
  private static let batch = 16

  private let files: any FileLayer
  private let cipher: Cipher
  private let pipeline = Pipeline<[File?]>()
  private var waiting: ArraySlice<FilePath?>
  private var ready: ArraySlice<File?> = []

  /// - Parameter nodes: With nil for each file that is not to be read.
  init(_ nodes: [SourceTree.Node?], for vault: Vault) {
    (files, cipher) = (vault.files, vault.storage.keys.cipher)
    let small = nodes.map { $0.flatMap { $0.status.size < Self.sizeLimit ? $0.source : nil } }
    // A few are not worth the trip to another thread.
    waiting = small.count { $0 != nil } > Self.batch ? small[...] : []
  }

  /// The next file, or nil if the caller must read it, and so meet any fault that it has.
  func next() throws -> File? {
    while ready.isEmpty, !waiting.isEmpty {
      let paths = waiting.prefix(Self.batch)
      waiting = waiting.dropFirst(Self.batch)
      let done = try pipeline.submit { [files, cipher] in
        paths.map { $0.flatMap { try? Self.read($0, in: files, cipher) } }
      }
      ready = done?[...] ?? []
    }
    if ready.isEmpty { ready = try pipeline.next()?[...] ?? [] }
    return ready.popFirst() ?? nil
  }

  private static func read(_ path: FilePath, in files: any FileLayer, _ cipher: Cipher) throws
    -> File?
  {
    let source = try SourceFile(path, in: files)
    // One byte more, to see the end.
    var plain = [UInt8](repeating: 0, count: min(source.status.size, sizeLimit) + 1)
    defer { plain.wipe() }
    let count = try source.read(into: &plain, plain.indices)
    guard count < plain.count else { return nil }
    try source.requireUnchanged()
    let key = Key<Role.Content>.random()
    return File(
      content: SealedStream(plain[..<count], under: key, cipher: cipher), key: key,
      date: source.status.modified, isMedia: source.isMedia)
  }
}
