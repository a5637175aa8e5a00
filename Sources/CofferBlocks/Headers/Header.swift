import CofferCrypto
import CofferSystem

/// The only clear bytes of a store: what is needed to turn a password into a key.
package struct Header: Hashable, Sendable {
  package static let version = 2
  static let magic = Array("coffer".utf8)
  static let prefix = "header-"

  package let geometry: Geometry
  package let cost: PasswordCost
  package let salt: [UInt8]
  /// A MAC of the rest under the Secret Key. It tells the right words from wrong ones, and shows
  /// any change to the rest before a password is spent on it.
  private var check: [UInt8] = []

  package init(geometry: Geometry, cost: PasswordCost, secret: StoreSecret) {
    self.geometry = geometry
    self.cost = cost
    salt = Random.bytes(32)
    check = secret.mac(context)
  }

  /// Reads what follows the magic bytes and the version, through the number of the copy.
  init(afterVersion reader: inout ByteReader) throws {
    guard let geometry = Geometry(blockSize: try reader.number()) else { throw Malformed() }
    self.geometry = geometry
    cost = try reader.value()
    salt = Array(try reader.raw(32))
    check = Array(try reader.raw(16))
    _ = try reader.flag()
    guard reader.isAtEnd else { throw Malformed() }
  }

  /// What a device files this header's Secret Key under.
  package var id: String { sha256(salt).prefix(16).hex }

  package func belongs(to secret: StoreSecret) -> Bool { secret.isValid(check, for: context) }

  /// The names and contents of both copies.
  package var copies: [(name: String, bytes: [UInt8])] { copies(inFormat: Self.version) }

  /// The formats differ only in their number, so no key is needed to go from one to the next.
  package func copies(inFormat version: Int) -> [(name: String, bytes: [UInt8])] {
    [0, 1].map { (copy: UInt8) in
      let bytes = body(version) + check + [copy]
      return (Self.fileName(of: bytes), bytes)
    }
  }

  /// Durably writes whichever copies are not there as they should be.
  ///
  /// - Parameter anew: Whether to write those too that are, as they may not be durable.
  package func write(in store: FilePath, files: any FileLayer, anew: Bool = false) throws {
    for (name, bytes) in copies {
      let path = store.appending(name)
      if !anew, (try? files.read(path, limit: bytes.count)) == bytes { continue }
      try files.write(bytes, to: path, time: Heap.fixedTime, replacing: true)
    }
  }

  /// Puts a store in the present format, which earlier releases refuse.
  package func upgrade(in store: FilePath, files: any FileLayer) throws {
    try write(in: store, files: files, anew: true)
    for (name, _) in copies(inFormat: 1) { try files.remove(store.appending(name)) }
    try files.syncFolder(store)
  }

  package static func fileName(of bytes: [UInt8]) -> String {
    prefix + sha256(bytes).prefix(16).hex
  }

  private var context: Context { Context("header-check-v1", body(1)) }

  private func body(_ version: Int) -> [UInt8] {
    ByteWriter.encode {
      $0.raw(Self.magic)
      $0.number(version)
      $0.number(geometry.blockSize)
      $0.value(cost)
      $0.raw(salt)
    }
  }
}

/// As it crosses between processes: its first copy.
extension Header: BinaryCoded {
  package init(from reader: inout ByteReader) throws {
    let bytes = Array(try reader.blob())
    self = try HeaderFiles.parse(bytes, name: Self.fileName(of: bytes))
  }

  package func write(to writer: inout ByteWriter) { writer.blob(copies[0].bytes) }
}
