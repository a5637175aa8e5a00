import CofferModel
import CofferSystem

/// The files of an export after its first: `vault-2.json` after `vault.json`, and so on.
package final class FurtherFiles {
  private(set) var drafts: [any DraftFile] = []

  private let disk = DiskFiles()
  private let first: FilePath
  private let replacing: Bool

  package init(after first: FilePath, replacing: Bool) {
    (self.first, self.replacing) = (first, replacing)
  }

  /// Gives them their names. Until then none of them is on the disk.
  package func publish() throws {
    for draft in drafts { try draft.finish(time: nil) }
    try disk.publish(drafts, replacing: replacing)
  }

  func next() throws -> any DraftFile {
    let name = first.name
    let dot = name.dropFirst().lastIndex(of: UInt8(ascii: ".")) ?? name.endIndex
    let path = FilePath(
      bytes: Array(first.bytes.dropLast(name.count - dot)) + Array("-\(drafts.count + 2)".utf8)
        + name[dot...])
    if let status = try disk.status(of: path, followingLinks: false),
      status.kind != .file || !replacing
    {
      throw CofferError(
        .conflict,
        "The export takes several files, and \(path) is already there. Remove it, or choose another name."
      )
    }
    let draft = try disk.draft(path)
    drafts.append(draft)
    return draft
  }
}
