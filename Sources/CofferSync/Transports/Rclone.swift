import CofferModel
import CofferSystem

/// Runs rclone for one remote, with the person's own rclone configuration.
struct Rclone {
  /// rclone ran, and did not succeed.
  struct Failure {
    let status: Subprocess.Status
    let error: CofferError
  }

  /// Room for the names and ids of about eight million blocks.
  private static let outputLimit = 1 << 30
  /// rclone's exit status for a folder that is not there.
  private static let notFound = Subprocess.Status.exited(3)

  /// For one run. rclone's own time-outs miss a server that answers a byte at a time.
  private static let patience = Duration.seconds(3600)

  /// As rclone takes it: `NAME:PATH`.
  let place: String
  let stop: Cancellation

  /// What messages call the remote.
  var name: String { "rclone:\(place)".utf8.printable }

  /// What rclone calls a file or a folder in the place.
  func place(of path: String) -> String {
    place.hasSuffix(":") || place.hasSuffix("/") ? place + path : "\(place)/\(path)"
  }

  /// The place, with the slash that spares each run a request to learn that it is no file.
  var top: String { place(of: "") }

  /// Returns what it printed.
  @discardableResult
  func run(_ options: [String], _ places: [String], mayBeMissing: Bool = false) throws -> [UInt8] {
    let (output, failure) = try attempt(options, places)
    if let failure, !(mayBeMissing && failure.status == Self.notFound) { throw failure.error }
    return output
  }

  /// Throws only if rclone cannot be run to its end.
  func attempt(_ options: [String], _ places: [String]) throws -> (
    output: [UInt8], failure: Failure?
  ) {
    let arguments =
      ["rclone"] + options
      + ["--ask-password=false", "--retries=2", "--low-level-retries=3", "--contimeout=20s"]
      + Self.timeout(for: options)
      // These undo what the person's environment could ask of every run.
      + ["--dry-run=false", "--progress=false", "--size-only=false", "--"] + places
    let child: Subprocess
    do {
      child = try Subprocess(
        arguments.map { Array($0.utf8) }, input: .null, output: .pipe, errors: .pipe, isBound: true)
    } catch let error as SystemError where error.isMissing {
      throw CofferError(
        .failed, "\(name) needs rclone, which is not installed. Install it, then try again.")
    }
    guard let (status, output, errors) = try finish(child) else {
      throw CofferError(
        .failed, "\(name) lists too many files. Give the vault a folder of its own there.")
    }
    guard !status.succeeded else { return (output, nil) }
    let last = errors.split(separator: UInt8(ascii: "\n")).last?.prefix(400).printable ?? ""
    let error = CofferError(
      .failed,
      "rclone \(status) for \(name). It said: \(last)\(last.last == "." ? "" : ".")",
      remedy: .checkRclone
    )
    return (output, Failure(status: status, error: error))
  }

  /// Lists a folder so many levels down. One that is not there is empty.
  func list(_ folder: String, depth: Int) throws -> RcloneListing {
    // Only --fast-list looks into each of two folders of one name, but it reads all that is below.
    let whole = depth == RcloneListing.wholeDepth
    let options = ["lsf", "--recursive", "--max-depth=\(depth)", "--fast-list=\(whole)"]
    return RcloneListing(try run(options + RcloneListing.format, [folder], mayBeMissing: true))
  }

  /// Those of some files that are there, at one request each.
  func find(_ paths: [String]) throws -> [RemoteFile] {
    let staging = try StagingFolder()
    defer { withExtendedLifetime(staging) {} }
    let options = try ["lsf", "--recursive", "--files-only"] + selecting(paths, in: staging)
    return RcloneListing(try run(options + RcloneListing.format, [top], mayBeMissing: true)).files
  }

  /// Stores all the files of `staging`, each in place of any of its name.
  func upload(_ staging: StagingFolder, options: [String] = []) throws {
    try withExtendedLifetime(staging) {
      // The bucket was made with the place, and asking for it again takes a request.
      _ = try run(
        ["copy", "--no-check-dest", "--no-traverse", "--s3-no-check-bucket"] + options,
        [staging.files.description, top])
    }
  }

  /// Fetches as many of `files` as it can. One that has gone is no failure.
  func download(_ files: [RemoteFile], into staging: StagingFolder) throws -> Failure? {
    // The remote may send more than it listed. This leaves room for each file to be tried again.
    let limit = 4 * files.reduce(1 << 20) { $0 + $1.size }
    return try attempt(
      ["copy", "--no-check-dest", "--max-transfer=\(limit)B"]
        + selecting(files.map(\.path), in: staging),
      [top, staging.files.description]
    ).failure
  }

  func delete(_ paths: [String]) throws {
    let staging = try StagingFolder()
    try withExtendedLifetime(staging) {
      _ = try run(["delete"] + selecting(paths, in: staging), [top], mayBeMissing: true)
    }
  }

  /// Whether the storage lets two things in one folder have the same name, as Google Drive does.
  func allowsEqualNames() throws -> Bool {
    let features = try run(["backend", "features"], [top])
    return features.filter { $0 > 0x20 }.includes(Array(#""DuplicateFiles":true"#.utf8))
  }

  /// How long a server may be silent, which covers one that accepts and never answers. What is
  /// copied may take a while to leave the kernel's buffers. The person's own setting comes first.
  private static func timeout(for options: [String]) -> [String] {
    guard CurrentProcess.variable("RCLONE_TIMEOUT") == nil else { return [] }
    return [options.first == "copy" ? "--timeout=45s" : "--timeout=20s"]
  }

  private func finish(_ child: Subprocess) throws -> (Subprocess.Status, [UInt8], [UInt8])? {
    let deadline = Deadline(in: Self.patience)
    let stopOrLate = Cancellation { [stop] in deadline.hasPassed || (try? stop.check()) == nil }
    do { return try child.finish(limit: Self.outputLimit, until: stopOrLate) } catch is Cancelled {
      try stop.check()
      throw CofferError(
        .failed, "rclone took over an hour for one step at \(name), and was ended.",
        remedy: .checkRclone)
    }
  }

  /// The options that name just these files, without listing the remote again.
  private func selecting(_ paths: [String], in staging: StagingFolder) throws -> [String] {
    ["--no-traverse", "--files-from-raw=\(try staging.note(paths.map { $0 + "\n" }.joined()))"]
  }
}
