import CofferCrypto
import CofferSystem

/// This device's keystore: the best that was available when the first secret was added.
///
/// That choice is remembered, and a keystore that cannot be reached is an error from then on.
/// ``DeviceSettings/keystore`` decides the first choice. If it differs from a remembered one, it
/// is used in its place, on its own, and what is remembered stays as it is.
///
/// Nothing is touched before the first call, and a read never writes.
package struct DeviceKeys: Keystore {
  let settings: DeviceSettings
  let files: any FileLayer

  package init(_ settings: DeviceSettings, files: any FileLayer) {
    self.settings = settings
    self.files = files
  }

  /// The keystore in use, or nil if none has been chosen yet.
  package func kind() throws -> KeystoreKind? { try settings.keystore ?? choice()?.kind }

  package func secret(named name: String) throws -> SecretBytes? {
    try validate(name: name)
    return try reading { try $0.secret(named: name) }
  }

  package func names() throws -> [String] { try reading { try $0.names() } ?? [] }

  package func add(_ secret: SecretBytes, named name: String) throws -> Bool {
    try validate(name: name, secret: secret)
    return try changing {
      let remembered = try settledChoice()?.kind
      let kind = settings.keystore ?? remembered ?? bestAvailable()
      if let remembered {
        // An override must not give a name a second meaning. It is also the way round a keystore
        // that is out of reach, though, so that keystore's errors do not count.
        if remembered != kind, let other = try? backend(remembered).secret(named: name),
          other != secret
        {
          throw KeystoreError.conflict(name: name, remembered, kind)
        }
      } else {
        try backend(kind).check()
        try remember(Choice(kind: kind))
      }
      return try backend(kind).add(secret, named: name)
    }
  }

  package func remove(named name: String) throws {
    try validate(name: name)
    guard let kind = try kind() else { return }
    try changing {
      // Copies that a move has yet to remove go first, or finishing it would bring them back.
      let choice = try choice()
      for holder in (choice?.leaving ?? []) + [settings.keystore ?? choice?.kind ?? kind] {
        try backend(holder).remove(named: name)
      }
    }
  }

  // MARK: The backends

  var tpm: TPMKeystore {
    TPMKeystore(folder: settings.stateFolder.appending("tpm"), tcti: settings.tcti, files: files)
  }

  private var secretService: SecretServiceKeystore {
    SecretServiceKeystore(
      folder: settings.stateFolder.appending("secret-service"), bus: settings.sessionBus,
      files: files)
  }

  func backend(_ kind: KeystoreKind) -> any KeystoreBackend {
    switch kind {
    case .tpm: tpm
    case .secretService: secretService
    case .file: FileKeystore(folder: settings.stateFolder.appending("keys"), files: files)
    }
  }

  func bestAvailable() -> KeystoreKind {
    KeystoreKind.allCases.first { (try? backend($0).check()) != nil } ?? .file
  }

  // MARK: The remembered choice

  struct Choice {
    let kind: KeystoreKind
    /// The keystores in which an unfinished move has left copies.
    var leaving: [KeystoreKind] = []
  }

  var folder: FilePath { settings.stateFolder.appending("keystore") }
  private var choiceFile: FilePath { folder.appending("choice") }

  func choice() throws -> Choice? {
    if let choice: Choice = try files.record(at: choiceFile) { return choice }
    // Without the record, secrets that are there must not be hidden by a new choice. The keyring
    // comes last, because the state folder only shows that it was used once.
    for kind in [KeystoreKind.tpm, .file] where try !backend(kind).names().isEmpty {
      return Choice(kind: kind)
    }
    return try secretService.isBound() ? Choice(kind: .secretService) : nil
  }

  /// The choice, written down if it was only inferred, so that a new copy cannot change it.
  func settledChoice() throws -> Choice? {
    let choice = try choice()
    if let choice, try !files.exists(choiceFile) { try remember(choice) }
    return choice
  }

  func remember(_ choice: Choice) throws {
    try files.save(choice, at: choiceFile, replacing: true)
  }

  /// Reads under a shared lock, so that a move cannot make a secret seem to be missing.
  private func reading<Result>(_ read: (any Keystore) throws -> Result?) throws -> Result? {
    func body() throws -> Result? { try kind().flatMap { try read(backend($0)) } }
    return try files.exists(folder) ? files.holding(folder, exclusive: false, body) : body()
  }

  func changing<Result>(_ body: () throws -> Result) throws -> Result {
    try files.makeFolders(folder)
    return try files.holding(folder, body)
  }
}

extension DeviceKeys.Choice: BinaryCoded {
  init(from reader: inout ByteReader) throws {
    self.init(kind: try reader.value(), leaving: try reader.list())
  }

  func write(to writer: inout ByteWriter) {
    writer.value(kind)
    writer.list(leaving)
  }
}
