import CofferBlocks
import CofferCrypto
import CofferKitTestSupport
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization
import Testing

@testable import CofferKit

/// A vault whose folder `Private` has one of everything, each with a word that is nowhere else.
struct PrivateFolder {
  static let password = Password("folder password")
  static let canaries = [
    "diary-title", "diary-user", "diary-secret", "diary-tag", "diary.example", "deep-folder",
    "photo-title", "photo-bytes", "binned-title", "binned-secret",
  ]
  static let photo = Array("photo-bytes".utf8) + noise(3000)

  let device: TestDevice
  let vault: Vault

  init(on device: TestDevice = TestDevice()) throws {
    self.device = device
    vault = try device.create()
    try vault.add("plain", [.secret("plain-secret")])
    try vault.add(
      "Private/diary-title",
      [.username("diary-user"), .secret("earlier-secret"), .addTag("diary-tag")])
    try vault.edit(
      "Private/diary-title", [.secret("diary-secret"), .addURL("https://diary.example")])
    try vault.put(Self.photo, at: "Private/deep-folder/photo-title")
    try vault.add("Private/binned-title", [.secret("binned-secret")])
    try vault.remove(["Private/binned-title"])
  }

  static func protected() throws -> PrivateFolder {
    let fixture = try PrivateFolder()
    try fixture.vault.protect(folder: "Private", with: password)
    return fixture
  }
}

extension Vault {
  /// The same vault with the folders open that the tests' folder password opens.
  var opened: Vault {
    get throws { try proceed(OpenFolders(with: PrivateFolder.password)) }
  }

  @discardableResult
  func add(_ path: ItemPath, _ secret: String, keeping: Keeping) throws -> Item {
    try perform(AddItem(path, type: .login, [.secret(secret)], keeping: keeping))
  }

  /// What the vault says while `work` runs.
  func notices<Result>(during work: (Vault) throws -> Result) throws -> String {
    let notices = Notices()
    var watched = self
    watched.monitor = notices.monitor
    _ = try work(watched)
    return notices.all.joined(separator: "\n")
  }
}

extension TestDevice {
  /// What is said while the vault is unlocked.
  func noticesOnUnlocking() throws -> String {
    let notices = Notices()
    var store = store
    store.monitor = notices.monitor
    _ = try store.unlock(with: Password(Self.password))
    return notices.all.joined(separator: "\n")
  }

  /// Another device with a copy of the store, its Secret Key, and a device key of its own.
  func sibling() throws -> TestDevice {
    let other = copy()
    try other.files.delete("/state")
    try other.store.remember(open().secretKey)
    return other
  }

  @discardableResult
  func put(_ bytes: [UInt8], at title: String, in vault: Vault, keeping: Keeping) throws -> Outcome
  {
    try files.put(bytes, at: "/in/file")
    let path = ItemPath(title)
    return try vault.perform(
      PutFiles(
        [.init("/in/file", title: path.names.last)], in: path.parent, keeping: keeping,
        moving: true, replacing: false))
  }
}
