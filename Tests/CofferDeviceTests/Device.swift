import CofferCrypto
import CofferSystem
import CofferTestSupport
import Foundation
import Synchronization

@testable import CofferDevice

/// A state folder, with the real parts behind the given kinds of keystore.
final class Device {
  let folder: TemporaryFolder
  var tpm: SoftwareTPM!
  var keyring: DesktopKeyring!
  let files = DiskFiles()

  init(with kinds: KeystoreKind...) throws {
    folder = try TemporaryFolder()
    if kinds.contains(.tpm) { tpm = try SoftwareTPM() }
    if kinds.contains(.secretService) { keyring = try DesktopKeyring() }
  }

  var state: FilePath { folder["state"] }

  func settings(_ kind: KeystoreKind? = nil) -> DeviceSettings {
    DeviceSettings(
      stateFolder: state, keystore: kind, tcti: tpm?.tcti, sessionBus: keyring?.address)
  }

  func keys(_ kind: KeystoreKind? = nil) -> DeviceKeys { DeviceKeys(settings(kind), files: files) }

  func keystore(_ kind: KeystoreKind) -> any KeystoreBackend { keys().backend(kind) }

  func pins(store: String = "store-1", cost: PasswordCost = cheap) -> PINEntries {
    PINEntries(store: store, settings: settings(), files: files, cost: cost)
  }

  /// Sets a PIN and guesses until the TPM stops it.
  func lockOut() throws {
    try pins().save(pins().enroll(pin: text("1234")))
    for _ in 0..<3 { _ = try? pins().release(pin: text("0000")) }
  }

  /// The content of every file in the state folder, by its path within it.
  func snapshot() throws -> [String: [UInt8]] {
    let paths = try FileManager.default.subpathsOfDirectory(atPath: "\(state)").filter {
      try files.status(of: state.appending($0), followingLinks: false)?.kind == .file
    }
    return try Dictionary(
      uniqueKeysWithValues: paths.map { ($0, try files.readAll(state.appending($0))) })
  }

  func flipByte(of path: String, at offset: Int) throws {
    var bytes = try files.readAll(state.appending(path))
    bytes[offset] ^= 1
    try files.write(bytes, to: state.appending(path), replacing: true)
  }
}

let cheap = PasswordCost.argon2id(kibibytes: 8, passes: 1)

func text(_ text: String) -> SecretBytes { SecretBytes(copying: text.utf8) }

extension SecretBytes {
  var plain: [UInt8] { withUnsafeBytes { Array($0) } }
}

/// Runs `body` on that many threads at once. Coffer's locks part threads as they part processes.
func race<Value: Sendable>(_ count: Int, _ body: @escaping @Sendable (Int) throws -> Value) throws
  -> [Value]
{
  let results = Mutex<[Int: Result<Value, any Error>]>([:])
  let group = DispatchGroup()
  for index in 0..<count {
    group.enter()
    Thread.detachNewThread {
      let result = Result { try body(index) }
      results.withLock { $0[index] = result }
      group.leave()
    }
  }
  group.wait()
  return try results.withLock { $0 }.sorted { $0.key < $1.key }.map { try $0.value.get() }
}
