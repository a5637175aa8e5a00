import CofferSystem

/// One of the processes that parse files.
package enum WorkerProgram: Sendable {
  case picture, film
  /// It is optional.
  case text

  init(for kind: MediaFormat.Kind) { self = kind == .film ? .film : .picture }

  package func path(in folder: FilePath) -> FilePath {
    switch self {
    case .picture: folder.appending("coffer-pictures")
    case .film: folder.appending("coffer-films")
    case .text: folder.appending("coffer-text")
    }
  }

  /// What to do if it cannot be run.
  var advice: String {
    switch self {
    case .picture: "Check that it is installed, with libvips."
    case .film: "Check that it is installed, with FFmpeg's libraries."
    case .text: "Install the package coffer-text, and a language such as tesseract-ocr-eng."
    }
  }

  /// All that it is told of its surroundings.
  var environment: [String: [UInt8]] {
    guard self == .text else { return [:] }
    let locale = ["LC_ALL", "LANG"].compactMap(CurrentProcess.variable).first { !$0.isEmpty }
    // Tesseract's threads cost more than they save.
    return ["OMP_THREAD_LIMIT": Array("1".utf8), "LANG": locale ?? []]
  }
}
