import CofferCrypto
import CofferSystem

/// Keeps each secret in the desktop's keyring, as hexadecimal, since some keyrings take only text.
///
/// The file `keyring` names the collection, and a random owner that marks this state folder's
/// items: another state folder of the same user neither sees nor removes them.
///
/// The file `empty` is there while the keyring has none of them. KeePassXC shows only one group of
/// one database, and if that is another than before, the secrets must not pass for absent.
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
    return try withKeyring { keyring, binding in
      let texts = try readableItems(named: name, in: keyring, binding).map(keyring.text)
      guard let text = texts.first else { return nil }
      guard texts.allSatisfy({ $0 == text }), let secret = text.fromHexDigits, secret.count > 0
      else { throw KeyringError.altered(name: name) }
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
        guard try items(named: name, in: keyring, binding).isEmpty else { return false }
        try keyring.add(secret.hexDigits, owner: binding.owner.description, name: name)
        guard try !binding.items(named: name, in: keyring).isEmpty else {
          throw KeyringError.refused
        }
        try files.removeDurably(emptyMark)
        return true
      }
    }
  }

  package func names() throws -> [String] {
    try withKeyring { keyring, binding in
      try Set(items(named: nil, in: keyring, binding).compactMap(keyring.name)).filter(isSecretName)
        .sorted()
    } ?? []
  }

  package func remove(named name: String) throws {
    try validate(name: name)
    guard try isBound() else { return }
    try files.holding(folder) {
      try withKeyring { keyring, binding in
        let count = try items(named: nil, in: keyring, binding).count
        let doomed = try items(named: name, in: keyring, binding)
        guard !doomed.isEmpty else { return }
        if doomed.count == count { try markEmpty() }
        try doomed.forEach(keyring.delete)
        // The service may have asked its user, and only a search shows what came of that.
        guard try binding.items(named: name, in: keyring).isEmpty else {
          try files.removeDurably(emptyMark)
          throw KeyringError.refused
        }
      }
    }
  }

  func check() throws {
    guard let binding = try binding() else {
      return try Keyring.with(bus: bus) { try $0.select($0.lastingCollection()) }
    }
    _ = try Keyring.with(bus: bus) { try items(named: nil, in: $0, binding) }
  }

  func rebind() throws {
    try files.makeFolders(folder)
    try files.holding(folder) {
      guard let binding = try binding() else {
        _ = try bind(owner: .random())
        return
      }
      do { try check() } catch KeyringError.gone, KeyringError.emptied {
        _ = try bind(owner: binding.owner)
      }
    }
  }

  func isBound() throws -> Bool { try files.exists(bindingFile) }

  /// Nil if this state folder has never used the keyring.
  private func withKeyring<Result>(_ body: (Keyring, Binding) throws -> Result?) throws -> Result? {
    guard let binding = try binding() else { return nil }
    return try Keyring.with(bus: bus) { try body($0, binding) }
  }

  /// The items of that name, or of any. None means that there are none, and not that they are hidden.
  private func items(named name: String?, in keyring: Keyring, _ binding: Binding) throws
    -> Range<Int32>
  {
    // Another process may be adding the first or removing the last, so the mark is looked at twice.
    let wasInUse = try !files.exists(emptyMark)
    let items = try binding.items(named: name, in: keyring)
    if items.isEmpty, wasInUse, try binding.items(named: nil, in: keyring).isEmpty,
      try !files.exists(emptyMark)
    {
      throw KeyringError.emptied
    }
    return items
  }

  private func readableItems(named name: String, in keyring: Keyring, _ binding: Binding) throws
    -> Range<Int32>
  {
    let found = try items(named: name, in: keyring, binding)
    guard found.contains(where: keyring.isLocked) else { return found }
    // One question covers the other secrets that this process is about to need.
    _ = try items(named: nil, in: keyring, binding)
    try keyring.askForAccess()
    let allowed = try items(named: name, in: keyring, binding)
    guard !allowed.contains(where: keyring.isLocked) else { throw KeyringError.refused }
    return allowed
  }

  private func markEmpty() throws { try files.write([], to: emptyMark, replacing: true) }

  private var emptyMark: FilePath { folder.appending("empty") }

  private var bindingFile: FilePath { folder.appending("keyring") }

  private func binding() throws -> Binding? { try files.record(at: bindingFile) }

  private func bind(owner: Identifier) throws -> Binding {
    let binding = try Keyring.with(bus: bus) { keyring in
      let collection = try keyring.lastingCollection()
      try keyring.select(collection)
      return Binding(owner: owner, collection: collection)
    }
    try markEmpty()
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

extension SecretServiceKeystore {
  /// KeePassXC has a recycle bin and a history, so it is no place for a key that has to be destroyed.
  var keepsWhatIsDeleted: Bool {
    guard let address = bus, let bus = try? Bus(address: address, patience: .seconds(5)),
      let provider = try? bus.process(of: "org.freedesktop.secrets")
    else { return false }
    return (try? bus.process(of: "org.keepassxc.KeePassXC.MainWindow")) == provider
  }
}
