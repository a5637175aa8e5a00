import CofferKit
import CofferSystem

/// A remote that rclone reaches, with the person's own rclone configuration.
///
/// Each call is one run of rclone. Files pass through a ``StagingFolder``, as they are: encrypted.
struct RcloneFiles: RemoteFiles {
  /// Room for the names of about two million blocks.
  private static let listingLimit = 192 << 20
  /// rclone's exit status for a folder that is not there.
  private static let notFound = Subprocess.Status.exited(3)

  private let place: String
  private let stop: Cancellation

  init(_ place: String, until stop: Cancellation) { (self.place, self.stop) = (place, stop) }

  var name: String { "rclone:\(place)".utf8.printable }

  func prepare() throws { try run(["mkdir"], [place]) }

  func list() throws -> [RemoteFile] {
    let lines = try run(
      [
        "lsf", "--recursive", "--files-only", "--max-depth=3", "--fast-list", "--format=sp",
        "--separator=;",
      ],
      [place], mayBeMissing: true)
    return lines.split(separator: UInt8(ascii: "\n")).compactMap { line in
      let parts = line.split(separator: UInt8(ascii: ";"), maxSplits: 1).compactMap {
        String(validating: $0, as: UTF8.self)
      }
      guard parts.count == 2, let size = Int(parts[0]), size >= 0 else { return nil }
      return RemoteFile(path: parts[1], size: size)
    }
  }

  func get(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    let staging = try StagingFolder()
    // The remote may send more than it listed. This leaves room for each file to be tried again.
    let limit = 4 * files.reduce(1 << 20) { $0 + $1.size }
    try run(
      ["copy", "--no-check-dest", "--max-transfer=\(limit)B"]
        + selecting(files.map(\.path), in: staging),
      [place, staging.files.description], mayBeMissing: true)
    try FolderFiles(staging.files, files: DiskFiles()).get(files, take: take)
  }

  func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws {
    let staging = try StagingFolder()
    for path in paths {
      if let bytes = try contents(path) { try staging.add(bytes, at: path) }
    }
    try run(["copy", "--no-check-dest", "--no-traverse"], [staging.files.description, place])
  }

  func delete(_ paths: [String]) throws {
    let staging = try StagingFolder()
    try withExtendedLifetime(staging) {
      _ = try run(["delete"] + selecting(paths, in: staging), [place], mayBeMissing: true)
    }
  }

  /// The options that name just these files, without listing the remote again.
  private func selecting(_ paths: [String], in staging: StagingFolder) throws -> [String] {
    ["--no-traverse", "--files-from-raw=\(try staging.note(paths.map { $0 + "\n" }.joined()))"]
  }

  /// Returns what it printed.
  @discardableResult
  private func run(_ options: [String], _ places: [String], mayBeMissing: Bool = false) throws
    -> [UInt8]
  {
    let arguments =
      ["rclone"] + options
      // The last two undo what the person's environment could ask of every run.
      + ["--ask-password=false", "--retries=2", "--low-level-retries=3", "--contimeout=20s"]
      + ["--dry-run=false", "--progress=false", "--"] + places
    let child: Subprocess
    do {
      child = try Subprocess(
        arguments.map { Array($0.utf8) }, input: .null, output: .pipe, errors: .pipe)
    } catch let error as SystemError where error.isMissing {
      throw CofferError(
        .failed, "\(name) needs rclone, which is not installed. Install it, then try again.")
    }
    guard let (status, output, errors) = try child.finish(limit: Self.listingLimit, until: stop)
    else {
      throw CofferError(
        .failed, "\(name) lists too many files. Give the vault a folder of its own there.")
    }
    guard status.succeeded || mayBeMissing && status == Self.notFound else {
      let last = errors.split(separator: UInt8(ascii: "\n")).last?.prefix(400).printable ?? ""
      throw CofferError(
        .failed,
        "rclone \(status) for \(name). Check the network, the free space there and 'rclone config', then try again. It said: \(last)"
      )
    }
    return output
  }
}
