import CofferCrypto
import CofferSystem

/// Keeps each secret in the desktop's keyring, as hexadecimal, since some keyrings take only text.
///
/// The file `keyring` names the collection, and a random owner that marks this state folder's
/// items: another state folder of the same user neither sees nor removes them.
package struct SecretServiceKeystore: KeystoreBackend {
  private let folder: FilePath
  private let bus: String?
  private let files: any FileLayer

  package init(folder: FilePath, bus: String?, files: any FileLayer) {
    self.folder = folder
    self.bus = bus
    self.files = files
  }

  package func secret(named name: String) throws -> SecretBytes? {
    try validate(name: name)
    return try withItems(named: name) { keyring, items in
      let texts = try items.map(keyring.text)
      guard let text = texts.first else { return nil }
      guard texts.allSatisfy({ $0 == text }), let secret = text.fromHexDigits else {
        throw KeyringError.altered(name: name)
      }
      return secret
    }
  }

  package func add(_ secret: SecretBytes, named name: String) throws -> Bool {
    try validate(name: name, secret: secret)
    try files.makeFolders(folder)
    // The service cannot refuse a taken name, so looking and adding are done under a lock.
    return try files.holding(folder) {
      let binding = try binding() ?? bind(owner: .random())
      return try Keyring.with(bus: bus) { keyring in
        guard try binding.items(named: name, in: keyring).isEmpty else { return false }
        try keyring.add(secret.hexDigits, owner: binding.owner.description, name: name)
        return true
      }
    }
  }

  package func names() throws -> [String] {
    try withItems(named: nil) { keyring, items in
      Set(items.compactMap(keyring.name)).filter(isSecretName).sorted()
    } ?? []
  }

  package func remove(named name: String) throws {
    try validate(name: name)
    try withItems(named: name) { keyring, items in try items.forEach(keyring.delete) }
  }

  func check() throws {
    let known = try binding()?.collection
    try Keyring.with(bus: bus) { try $0.select(known ?? $0.lastingCollection()) }
  }

  func rebind() throws {
    try files.makeFolders(folder)
    try files.holding(folder) {
      guard let binding = try binding() else {
        _ = try bind(owner: .random())
        return
      }
      do { try check() } catch KeyringError.gone { _ = try bind(owner: binding.owner) }
    }
  }

  func isBound() throws -> Bool { try files.exists(bindingFile) }

  /// Lends `body` the matching items. Nil if this state folder has never used the keyring.
  private func withItems<Result>(
    named name: String?, _ body: (Keyring, Range<Int32>) throws -> Result?
  ) throws -> Result? {
    guard let binding = try binding() else { return nil }
    return try Keyring.with(bus: bus) { try body($0, binding.items(named: name, in: $0)) }
  }

  private var bindingFile: FilePath { folder.appending("keyring") }

  private func binding() throws -> Binding? { try files.record(at: bindingFile) }

  private func bind(owner: Identifier) throws -> Binding {
    let binding = try Keyring.with(bus: bus) { keyring in
      let collection = try keyring.lastingCollection()
      try keyring.select(collection)
      return Binding(owner: owner, collection: collection)
    }
    try files.save(binding, at: bindingFile, replacing: true)
    return binding
  }
}

private struct Binding {
  let owner: Identifier
  /// A path, and not the alias: the default keyring may change, and the items stay behind.
  let collection: String

  func items(named name: String?, in keyring: Keyring) throws -> Range<Int32> {
    try keyring.select(collection)
    let items = try keyring.search(owner: owner.description, name: name)
    // Some services find nothing in a collection that was locked a moment ago.
    if items.isEmpty { try keyring.select(collection) }
    return items
  }
}

extension Binding: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(owner: try reader.value(), collection: try reader.text())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(owner)
    writer.text(collection)
  }
}
