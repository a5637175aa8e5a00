import CofferCrypto
import CofferDevice
import CofferSystem

/// Decides who gets a secret. Every release goes through ``answer(_:from:until:prompt:)``.
struct Gate: Sendable {
  static let secretName = "secret"

  private let secretFile: FilePath
  private let printsFolder: FilePath

  /// Makes the root secret, if there is none.
  init(secrets: FilePath, prints: FilePath) throws {
    secretFile = secrets.appending(Self.secretName)
    printsFolder = prints
    do { try makePrivateFolder(secrets) } catch is FolderNotPrivate {
      throw Failure(
        "\(secrets) is not a folder that only root can enter. Remove it, then try again.")
    }
    let files = DiskFiles()
    guard try !files.exists(secretFile) else { return }
    try SecretBytes.random(count: FingerprintRoot.size).withCopy {
      try files.write($0, to: secretFile)
    }
  }

  /// - Parameter user: The caller, as the kernel names it.
  func answer(
    _ request: FingerprintRequest, from user: UInt32, until stop: Cancellation,
    prompt: (FingerprintPrompt) throws -> Void
  ) throws -> FingerprintReply {
    // To fprintd, the empty name means its caller, which is root.
    guard let name = loginName(of: user), !name.isEmpty, !name.utf8.contains(.slash) else {
      throw FingerprintError.noPrints
    }
    let reader = try Reader(for: name)
    let folder = printsFolder.appending(name)
    guard let prints = try digestOfPrints(in: folder) else { throw FingerprintError.printsHidden }

    let root = try root()
    let checks = FingerprintChecks(root.checks(user: user, salt: request.salt, prints: prints))
    if let expected = request.expected, expected != checks {
      throw expected.root == checks.root ? FingerprintError.printsChanged : .helperReset
    }
    if request.wait == 0 { return .ready }

    try reader.verify(within: .seconds(request.wait), until: stop, prompt: prompt)
    // Else a finger that was enrolled just now would release the key of the fingers before it.
    guard try digestOfPrints(in: folder) == prints else { throw FingerprintError.printsChanged }
    return .released(root.secret(user: user, salt: request.salt, prints: prints), checks)
  }

  private func root() throws -> FingerprintRoot {
    guard let root = try FingerprintRoot(from: Descriptor(reading: secretFile)) else {
      throw Failure("\(secretFile) is damaged. Run 'coffer-fingerprint uninstall', then 'install'.")
    }
    return root
  }
}
