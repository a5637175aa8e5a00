import CofferSystem

/// What became of every record of an import.
public struct ImportReport: Sendable {
  /// Where a record is from.
  public struct Place: CustomStringConvertible, Sendable {
    public let file: String
    /// Such as `line 7`. Nil for the file as a whole.
    public let record: String?
    public package(set) var title: String?

    package init(file: String, record: String? = nil, title: String? = nil) {
      (self.file, self.record, self.title) = (file, record, title)
    }

    public var description: String {
      let start = Array((title ?? "").utf8.prefix(80))
      let shown = start.count < 80 ? start[...] : start.withoutUnfinishedCharacter[...]
      return file + (record.map { ", \($0.utf8.printable)" } ?? "")
        + (shown.isEmpty ? "" : " ('\(shown.printable)')")
    }
  }

  public package(set) var imported = 0
  /// How many of those went to the trash.
  public package(set) var trashed = 0
  /// How many were left out because the vault has them.
  public package(set) var duplicates = 0
  public package(set) var failures: [(place: Place, error: CofferError)] = []
  /// What did not come along as it was.
  package var warnings: [(place: Place, message: Message)] = []

  package init() {}

  /// Why a file was of no use as a whole.
  package var fileFailure: CofferError? { failures.first { $0.place.record == nil }?.error }
}
