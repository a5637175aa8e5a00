import CofferCrypto
import CofferSystem

/// The Secret Keys that a store had before that of one header, sealed under it. A vault that nobody has
/// opened since is still under one of them, and nobody can know that there is none.
package struct FormerKeys {
  private static let sizeLimit = 1 << 20

  private let paths: [FilePath]
  private let kek: Key<Role.Sealing>
  private let files: any FileLayer

  package init(of header: Header, secret: StoreSecret, in store: FilePath, files: any FileLayer) {
    paths = Self.paths(of: header, in: store)
    (kek, self.files) = (secret.formerKeysKEK(salt: header.salt), files)
  }

  /// Whether a header's Secret Key has replaced another. It takes no key to tell.
  package static func exist(for header: Header, in store: FilePath, files: any FileLayer) throws
    -> Bool
  {
    try paths(of: header, in: store).contains(where: files.exists)
  }

  /// With their headers, the latest first. Nil if they are there and no copy can be read.
  package func read() throws -> [(header: Header, secret: StoreSecret)]? {
    guard try paths.contains(where: files.exists) else { return [] }
    return paths.lazy.compactMap { try? read($0) }.first
  }

  /// The files of the copies that are missing or altered.
  package func damagedCopies() throws -> [FilePath] {
    try paths.contains(where: files.exists) ? paths.filter { (try? read($0)) == nil } : []
  }

  package func write(_ keys: [(header: Header, secret: StoreSecret)]) throws {
    let bytes = ByteWriter.encode { writer in
      writer.list(keys) {
        $0.value($1.header)
        $0.blob(kek.wrap($1.secret, in: Self.context($1.header)))
      }
    }
    for path in paths { try files.write(bytes, to: path, time: Heap.fixedTime, replacing: true) }
  }

  private func read(_ path: FilePath) throws -> [(header: Header, secret: StoreSecret)] {
    var reader = ByteReader(try files.read(path, limit: Self.sizeLimit)?[...] ?? [])
    let keys = try reader.list { reader in
      let header: Header = try reader.value()
      return (header, try kek.unwrapStoreSecret(Array(reader.blob()), in: Self.context(header)))
    }
    guard !keys.isEmpty, reader.isAtEnd else { throw Malformed() }
    return keys
  }

  private static func paths(of header: Header, in store: FilePath) -> [FilePath] {
    [0, 1].map { store.appending("former-\(header.id)-\($0)") }
  }

  private static func context(_ header: Header) -> Context { Context("former-key-v1", header.salt) }
}
