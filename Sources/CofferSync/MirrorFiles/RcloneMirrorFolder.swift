import CofferModel
import CofferSystem

struct RcloneMirrorFolder: MirrorFolder {
  private struct Row {
    let neighbour: MirrorFile.Neighbour
    let hasID: Bool
  }

  let rclone: Rclone

  func list(where isWanted: (Name) -> Bool) throws -> [MirrorFile.Neighbour] {
    let wanted = try rows().map(\.neighbour).filter { isWanted($0.name) }
    guard Set(wanted.map(\.name)).count == wanted.count else {
      throw CofferError(
        .conflict, "\(rclone.name) has two files of one name. Add a word to the name of one.")
    }
    return wanted
  }

  func read(_ name: Name) throws -> [UInt8]? {
    let options = ["cat", "--count=\(MirrorFile.sizeLimit + 1)"]
    let (bytes, failure) = try rclone.attempt(options, [rclone.place(of: name.text)])
    guard bytes.count <= MirrorFile.sizeLimit else { throw MirrorFile.tooLarge }
    // Some storage gives nothing, and no error, for what is not there.
    if failure != nil || bytes.isEmpty, try row(name) == nil { return nil }
    if let failure { throw failure.error }
    return bytes
  }

  func remove(_ name: Name) throws { try rclone.delete([name.text]) }

  func write(_ bytes: [UInt8], to draft: Name, like model: Name) throws {
    try upload(bytes, to: draft)
  }

  /// Storage that knows a file by an id replaces it whole, and a phone holds on to that id. Any other
  /// may keep half an upload.
  func replaceDirectly(_ name: Name, which old: [UInt8]?, by new: [UInt8]) throws -> Bool? {
    guard let before = try row(name), before.hasID else { return nil }
    // A download takes long enough for a save to land during it.
    guard try read(name) == old, try row(name)?.neighbour == before.neighbour else { return false }
    try upload(new, to: name)
    return true
  }

  func swap(_ draft: Name, with name: Name, spare: Name) throws -> Name {
    try rclone.run(
      ["moveto", "--ignore-times", "--suffix=\(spare.text)", "--suffix-keep-extension=false"],
      [rclone.place(of: draft.text), rclone.place(of: name.text)])
    return Name(name.bytes + spare.bytes)
  }

  private func upload(_ bytes: [UInt8], to name: Name) throws {
    let staging = try StagingFolder()
    defer { withExtendedLifetime(staging) {} }
    try staging.add(bytes, at: "mirror")
    let source = staging.files.appending("mirror").description
    try rclone.run(["copyto", "--ignore-times"], [source, rclone.place(of: name.text)])
  }

  private func row(_ name: Name) throws -> Row? { try rows().first { $0.neighbour.name == name } }

  private func rows() throws -> [Row] {
    let options = ["lsf", "--files-only", "--format=stpi", "--separator=\t"]
    return try rclone.run(options, [rclone.top], mayBeMissing: true).split(separator: 10).compactMap
    {
      let parts = $0.split(separator: 9, maxSplits: 3, omittingEmptySubsequences: false)
      guard parts.count == 4, let size = Int(parts[0].text) else { return nil }
      return Row(
        neighbour: .init(name: Name(parts[2]), version: "\(size) \(parts[1].text)"),
        hasID: !parts[3].isEmpty)
    }
  }
}
