import CofferKit
import CofferSystem

/// A file that the person asked for: mode 0600, and whole or not there at all.
struct OutputFile {
  let draft: any DraftFile
  let replacing: Bool

  /// Refuses at once what could not be written in the end.
  init(_ path: FilePath, replacing: Bool) throws {
    if let status = try DiskFiles().status(of: path, followingLinks: false),
      status.kind != .file || !replacing
    {
      guard status.kind != .folder else {
        throw CofferError(.conflict, "\(path) is a folder. Name a file in it.")
      }
      let advice = status.kind == .file ? ", or replace it with --force" : ""
      throw CofferError(.conflict, "\(path) is already there. Choose another name\(advice).")
    }
    DiskFiles().removeAbandonedDrafts(in: path.parent)
    draft = try DiskFiles().outputDraft(path)
    self.replacing = replacing
  }

  func publish() throws {
    try draft.finish(time: nil)
    try DiskFiles().publish([draft], replacing: replacing)
  }
}
