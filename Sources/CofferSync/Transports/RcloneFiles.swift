import CofferModel
import CofferSystem
import Synchronization

/// A remote that rclone reaches. Files pass through a ``StagingFolder``, as they are: encrypted.
///
/// On most storage each call is one run of rclone. Where names may be equal, as on Google Drive,
/// folders are made by one run at a time, and what was sent is looked for afterwards.
final class RcloneFiles: RemoteFiles {
  private struct Uploads {
    var running = 0
    /// Sent, and not yet seen in a listing.
    var unconfirmed: Set<RemoteFile> = []
  }

  /// How often files that have not arrived are sent again.
  private static let resendLimit = 2

  private let rclone: Rclone
  private let layout: Mutex<RcloneLayout>
  private let uploads = Mutex(Uploads())

  init(_ place: String, until stop: Cancellation) {
    rclone = Rclone(place: place, stop: stop)
    layout = Mutex(RcloneLayout(rclone))
  }

  var name: String { rclone.name }

  func prepare() throws { try layout.withLock { try $0.makePlace() } }

  func list() throws -> [RemoteFile] { try layout.withLock { try $0.list() } }

  func listTop() throws -> [RemoteFile] { try layout.withLock { try $0.listTop() } }

  func find(_ paths: [String]) throws -> [RemoteFile] { try rclone.find(paths) }

  /// A file that cannot be read is passed over, as long as the remote gives out others.
  func get(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    guard let (rest, failure) = try fetch(files, take: take) else { return }
    try requireReadable(after: failure)
    // One bad file can keep rclone from starting on the others.
    for file in rest {
      if let (_, failure) = try fetch([file], take: take) { try requireReadable(after: failure) }
    }
  }

  func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws {
    let (staging, files) = try stage(paths, contents)
    guard try layout.withLock({ try $0.allowsEqualNames() }) else {
      return try rclone.upload(staging)
    }
    uploads.withLock { $0.running += 1 }
    let sent = Result { try send(files, from: staging) }
    // A listing is dear, so the last of the uploads that overlap confirms them all.
    let due = try uploads.withLock { uploads -> Set<RemoteFile> in
      uploads.running -= 1
      try sent.get()
      uploads.unconfirmed.formUnion(files)
      guard uploads.running == 0 else { return [] }
      defer { uploads.unconfirmed = [] }
      return uploads.unconfirmed
    }
    if !due.isEmpty { try confirm(due, resending: files, from: staging) }
  }

  func delete(_ paths: [String]) throws { try rclone.delete(paths) }

  func erase(_ paths: [String]) throws { try rclone.erase(paths) }

  /// One run of rclone. If it fails, this returns the files that did not come whole.
  private func fetch(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws
    -> (rest: [RemoteFile], failure: Rclone.Failure)?
  {
    let staging = try StagingFolder()
    defer { withExtendedLifetime(staging) {} }
    let failure = try rclone.download(files, into: staging)
    var taken: Set<RemoteFile> = []
    try FolderFiles(staging.files, files: DiskFiles()).get(files) { file, bytes in
      guard failure == nil || bytes.count == file.size else { return }
      taken.insert(file)
      try take(file, bytes)
    }
    return failure.map { (files.filter { !taken.contains($0) }, $0) }
  }

  /// Tells a bad file from a remote that is out of reach or over its quota, by reading a header.
  private func requireReadable(after failure: Rclone.Failure) throws {
    for header in layout.withLock({ $0.headers }).prefix(4) {
      var isRead = false
      _ = try fetch([header]) { _, _ in isRead = true }
      if isRead { return }
    }
    throw failure.error
  }

  private func stage(_ paths: [String], _ contents: (String) throws -> [UInt8]?) throws -> (
    folder: StagingFolder, files: [RemoteFile]
  ) {
    let staging = try StagingFolder()
    var files: [RemoteFile] = []
    for path in paths {
      guard let bytes = try contents(path) else { continue }
      try staging.add(bytes, at: path)
      files.append(RemoteFile(path: path, size: bytes.count))
    }
    return (staging, files)
  }

  private func send(_ files: [RemoteFile], from staging: StagingFolder) throws {
    try layout.withLock { try $0.makeFolders(for: files.map(\.path)) }
    try rclone.upload(staging)
  }

  /// Looks for what was sent. A file is lost if its folder was merged into another meanwhile.
  ///
  /// - Parameter files: Those of them that are still at hand.
  private func confirm(
    _ sent: Set<RemoteFile>, resending files: [RemoteFile], from staging: StagingFolder
  ) throws {
    var missing = try sent.subtracting(sent.allSatisfy(\.isAtTop) ? listTop() : list())
    for _ in 0..<Self.resendLimit where !missing.isEmpty && missing.isSubset(of: files) {
      try send(files, from: staging)
      missing = try sent.subtracting(list())
    }
    guard missing.isEmpty else {
      throw CofferError(
        .failed,
        "\(name) does not list all that was just sent to it, perhaps because another device was syncing. Nothing here is lost. Try again."
      )
    }
  }
}
