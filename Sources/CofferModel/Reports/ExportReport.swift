import CofferSystem

/// What an export has written, and all that its format had no room for.
public struct ExportReport: Sendable {
  /// Something that holds for some of the items.
  public struct Remark: Sendable {
    public let what: String
    public let paths: [String]

    package init(what: String, paths: [String]) { (self.what, self.paths) = (what, paths) }

    /// The first few paths.
    package var examples: String {
      let more = paths.count > 3 ? " and \(paths.count - 3) more" : ""
      return "'\(paths.prefix(3).joined(separator: "', '"))'\(more)"
    }
  }

  /// How many items were written.
  public package(set) var count = 0
  /// What was left out.
  public package(set) var omissions: [Remark] = []
  /// What was kept, but not in its usual place.
  public package(set) var moves: [Remark] = []
  /// The files after the first, if the other program cannot take it all at once.
  public package(set) var furtherFiles: [String] = []
  /// The damaged items and files.
  public package(set) var failures: [CofferError] = []

  package init() {}

  /// What was written in another shape, with nothing left out.
  package var notices: [Message] {
    let moved = moves.map { Message("\($0.what): \($0.examples).") }
    guard !furtherFiles.isEmpty else { return moved }
    return moved + [
      "It is more than Bitwarden imports at once, and goes on in \(furtherFiles.joined(separator: ", ")). Import each file, and then delete them all."
    ]
  }
}
