import CofferCrypto
import CofferSystem

/// The first byte of every record. A later format takes the next number.
private let recordVersion: UInt8 = 1
/// In bytes.
let usualRecordLimit = 4096

extension BinaryCoded {
  fileprivate var asRecord: [UInt8] {
    let content = [recordVersion] + encoded
    return content + sha256(content)
  }
}

/// How the device's state is kept: in small records, each a version, a body and their SHA-256.
///
/// The checksum keeps damage from passing for a wrong PIN or another TPM. It stops no forger.
extension FileLayer {
  /// The record at `path`, or nil if there is no such file.
  func record<Body: BinaryCoded>(at path: FilePath, limit: Int = usualRecordLimit) throws -> Body? {
    let bytes: [UInt8]
    do {
      bytes = try read(path, limit: limit) ?? []
    } catch let error as SystemError where error.isMissing {
      return nil
    }
    let content = Array(bytes.dropLast(32))
    guard sha256(content) == Array(bytes.suffix(32)) else { throw KeystoreError.damaged(path) }
    guard content.first == recordVersion else { throw KeystoreError.newerFormat(path) }
    guard let body = try? Body(decoding: content.dropFirst()) else {
      throw KeystoreError.damaged(path)
    }
    return body
  }

  /// Saves a record durably. Returns false, having changed nothing, if the name is taken.
  @discardableResult
  func save(_ body: some BinaryCoded, at path: FilePath, replacing: Bool) throws -> Bool {
    try makeFolders(path.parent)
    do {
      try write(body.asRecord, to: path, replacing: replacing)
      return true
    } catch let error as SystemError where error.isTaken {
      return false
    }
  }

  /// Replaces a record whole for other processes, though a power cut may leave anything there.
  func saveWithoutSyncing(_ body: some BinaryCoded, at path: FilePath) throws {
    let file = try draft(path)
    try file.write(body.asRecord[...])
    try file.name(replacing: true)
  }

  func removeDurably(_ path: FilePath) throws {
    guard try exists(path) else { return }
    try remove(path)
    try syncFolder(path.parent)
  }

  /// The names in a folder that a secret could have, sorted. A missing folder has none.
  func secretNames(in folder: FilePath) throws -> [String] {
    guard try exists(folder) else { return [] }
    return try list(folder).map { String(decoding: $0, as: UTF8.self) }.filter(isSecretName)
      .sorted()
  }

  /// Runs `body` with a folder locked, waiting up to a minute for other processes to finish.
  func holding<Result>(_ folder: FilePath, exclusive: Bool = true, _ body: () throws -> Result)
    throws -> Result
  {
    for _ in 0..<6000 {
      if let lock = try tryLock(folder, exclusive: exclusive) {
        return try withExtendedLifetime(lock, body)
      }
      pause(for: .milliseconds(10))
    }
    throw KeystoreError.busy(folder)
  }
}
