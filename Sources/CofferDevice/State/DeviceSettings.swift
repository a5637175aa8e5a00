import CofferSystem

/// Where this device's state is, and how its keystores are reached.
package struct DeviceSettings: Sendable {
  /// The kernel's resource manager. tss2's own default is a search that ends at network ports.
  package static let defaultTCTI = "device:/dev/tpmrm0"
  package static let defaultFingerprintSocket: FilePath = "/run/coffer-fingerprint.socket"

  package var stateFolder: FilePath
  /// The keystore to use whatever is remembered. See ``DeviceKeys``.
  package var keystore: KeystoreKind?
  /// The TPM, as tss2 names one. Nil for none.
  package var tcti: String?
  /// The D-Bus address of the user's session bus. Nil for none.
  package var sessionBus: String?
  /// The D-Bus address of the system bus. Nil for none.
  package var systemBus: String?
  /// Where `coffer-fingerprint` listens. Nil for nowhere.
  package var fingerprintSocket: FilePath?
  package var securityKeys = SecurityKeyTransport.sockets([])
  /// Where systemd looks for the user's units. The first that has a unit decides.
  package var unitFolders: [FilePath] = []

  package init(
    stateFolder: FilePath, keystore: KeystoreKind? = nil, tcti: String? = nil,
    sessionBus: String? = nil, systemBus: String? = nil, fingerprintSocket: FilePath? = nil
  ) {
    self.stateFolder = stateFolder
    self.keystore = keystore
    self.tcti = tcti
    self.sessionBus = sessionBus
    self.systemBus = systemBus
    self.fingerprintSocket = fingerprintSocket
  }

  /// The settings that the environment gives. It touches no file.
  package static func fromEnvironment(
    stateFolder: FilePath = CurrentProcess.baseFolder("XDG_STATE_HOME", fallback: ".local/state")
      .appending("coffer"),
    variable: (String) -> [UInt8]? = CurrentProcess.variable
  ) throws -> DeviceSettings {
    func text(_ name: String) -> String? {
      variable(name).map { String(decoding: $0, as: UTF8.self) }
    }
    let keystore = try text("COFFER_KEYSTORE").map { name in
      guard let kind = KeystoreKind(rawValue: name) else { throw KeystoreError.unknownKind(name) }
      return kind
    }
    // Where systemd puts the bus. Each byte of an address may be escaped, and some must be.
    let usualBus = variable("XDG_RUNTIME_DIR").map {
      "unix:path=" + $0.map { "%" + [$0].hex }.joined() + "/bus"
    }
    var settings = DeviceSettings(
      stateFolder: stateFolder, keystore: keystore, tcti: text("COFFER_TCTI") ?? defaultTCTI,
      sessionBus: text("DBUS_SESSION_BUS_ADDRESS") ?? usualBus,
      systemBus: Bus.systemAddress(variable: variable),
      fingerprintSocket: variable("COFFER_FINGERPRINT_SOCKET").map(FilePath.init(bytes:))
        ?? defaultFingerprintSocket)
    settings.securityKeys =
      text("COFFER_FIDO_SOCKETS").map { .sockets($0.split(separator: ":").map(String.init)) }
      ?? .system
    settings.unitFolders = [
      CurrentProcess.baseFolder("XDG_CONFIG_HOME", fallback: ".config").appending("systemd/user"),
      "/etc/systemd/user",
      CurrentProcess.baseFolder("XDG_DATA_HOME", fallback: ".local/share").appending(
        "systemd/user"),
      "/usr/local/share/systemd/user", "/usr/share/systemd/user",
    ]
    return settings
  }
}

/// How security keys are reached.
package enum SecurityKeyTransport: Sendable, Equatable {
  /// Wherever libfido2 finds them.
  case system
  /// At these unix sockets, and nowhere else. What passes is the same as over USB.
  case sockets([String])
}
