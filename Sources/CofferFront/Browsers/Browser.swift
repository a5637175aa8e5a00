import CofferKit
import CofferSystem

/// A browser, and the file that tells it which program the extension talks to.
package struct Browser: Sendable {
  package enum Registration: Equatable {
    case none, coffer
    /// KeePassXC's, as a rule.
    case other
  }

  package static let all = [
    Browser("firefox", ".mozilla", isFirefox: true),
    Browser("librewolf", ".librewolf", isFirefox: true),
    Browser("chromium", "chromium"), Browser("chrome", "google-chrome"),
    Browser("edge", "microsoft-edge"), Browser("brave", "BraveSoftware/Brave-Browser"),
    Browser("vivaldi", "vivaldi"),
  ]

  /// The host's file name.
  private static let program = "coffer-browser"

  private static let hostName = "org.keepassxc.keepassxc_browser"
  private static let firefoxID = "keepassxc-browser@keepassxc.org"
  /// In the stores of Chrome and of Edge.
  private static let storeIDs = [
    "oboonakemofpalcgghocfoadofidjkkk", "pdffhmdngciaglkoonimfcmckehcpafo",
  ]

  package let name: String
  private let folder: String
  private let isFirefox: Bool
  private var files: DiskFiles { DiskFiles() }

  private init(_ name: String, _ folder: String, isFirefox: Bool = false) {
    (self.name, self.folder, self.isFirefox) = (name, folder, isFirefox)
  }

  /// Firefox gives a host the extension's id, and the Chromium family its origin.
  package static func name(startingHostWith arguments: [[UInt8]]) -> String {
    if arguments.contains(Array(firefoxID.utf8)) { return "Firefox" }
    return arguments.first?.starts(with: "chrome-extension:".utf8) == true ? "Chromium" : "Browser"
  }

  /// Whether it has the shape of an extension's id in the Chromium family.
  package static func isExtensionID(_ text: String) -> Bool {
    text.utf8.count == 32 && text.utf8.allSatisfy("abcdefghijklmnop".utf8.contains)
  }

  /// Whether this user has ever run it.
  package var isPresent: Bool { get throws { try files.exists(settings) } }

  package var manifest: FilePath {
    settings.appending(isFirefox ? "native-messaging-hosts" : "NativeMessagingHosts")
      .appending(Self.hostName + ".json")
  }

  package var registration: Registration {
    get throws {
      guard try files.exists(manifest) else { return .none }
      let path = (try? JSON(parsing: content(of: manifest)))?["path"].text ?? ""
      return FilePath(path).name.elementsEqual(Self.program.utf8) ? .coffer : .other
    }
  }

  /// Another program's registration is put aside, for ``unregister()`` to bring back.
  ///
  /// - Parameter extensions: The ids of unpacked copies, for the Chromium family.
  package func register(host: String, extensions: [String]) throws {
    try files.makeFolders(manifest.parent)
    if try registration == .other { try copy(manifest, to: former) }
    let origins = (Self.storeIDs + extensions).map { JSON.string("chrome-extension://\($0)/") }
    let json: JSON = [
      "name": .string(Self.hostName), "description": "Coffer", "path": .string(host),
      "type": "stdio",
      isFirefox ? "allowed_extensions" : "allowed_origins":
        isFirefox ? [.string(Self.firefoxID)] : .array(origins),
    ]
    try files.write(json.bytes + [10], to: manifest, replacing: true)
  }

  /// Returns whether Coffer was registered. Another program's registration is left as it is.
  package func unregister() throws -> Bool {
    guard try registration == .coffer else { return false }
    let hadOther = try files.exists(former)
    if hadOther { try copy(former, to: manifest) }
    try files.remove(hadOther ? former : manifest)
    return true
  }

  private var settings: FilePath {
    let base =
      isFirefox
      ? CurrentProcess.home : CurrentProcess.baseFolder("XDG_CONFIG_HOME", fallback: ".config")
    return base.appending(folder)
  }

  private var former: FilePath { FilePath(bytes: manifest.bytes + ".before-coffer".utf8) }

  private func copy(_ source: FilePath, to destination: FilePath) throws {
    try files.write(content(of: source), to: destination, replacing: true)
  }

  private func content(of file: FilePath) throws -> [UInt8] {
    guard let bytes = try files.read(file, limit: 64 << 10) else {
      throw CofferError(.failed, "\(file) is too large to be a registration. Move it away.")
    }
    return bytes
  }
}

extension Browser {
  /// The path of the host, which is installed beside this program.
  package static var host: String {
    get throws {
      let file = try CurrentProcess.sibling(program)
      guard try DiskFiles().exists(file) else {
        throw CofferError(.failed, "\(file) is missing. Install Coffer again.")
      }
      guard let path = String(validating: file.bytes, as: UTF8.self) else {
        throw CofferError(.invalid, "Browsers cannot name \(file). Install Coffer at a UTF-8 path.")
      }
      return path
    }
  }

  /// Firefox, Chromium and each other browser that has been run.
  package static var usual: [Browser] {
    get throws { try all.filter { try ["firefox", "chromium"].contains($0.name) || $0.isPresent } }
  }
}
