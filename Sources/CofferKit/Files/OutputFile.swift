import CofferSystem

/// A file that the person asked for: mode 0600, and whole or not there at all.
package struct OutputFile {
  package let draft: any DraftFile
  let replacing: Bool
  let files: any FileLayer

  /// Refuses at once what could not be written in the end.
  package init(_ path: FilePath, replacing: Bool, in files: any FileLayer = DiskFiles()) throws {
    if let status = try files.status(of: path, followingLinks: false),
      status.kind != .file || !replacing
    {
      guard status.kind != .folder else {
        throw CofferError(.conflict, "\(path) is a folder. Name a file in it.")
      }
      let taken = CofferError(.conflict, "\(path) is already there.")
      throw status.kind == .file
        ? taken.adding(remedy: .overwriteOutput) : taken.adding("Choose another name.")
    }
    files.removeAbandonedDrafts(in: path.parent)
    draft = try files.outputDraft(path)
    (self.replacing, self.files) = (replacing, files)
  }

  package func publish(mayReplace: Bool = true) throws {
    try draft.finish(time: nil)
    try files.publish([draft], replacing: replacing && mayReplace)
  }
}
