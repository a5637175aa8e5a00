/// What came of the sidecars in the folders that files were stored in.
package struct SidecarReport: Equatable, Codable, Sendable {
  /// The pictures and films that have a sidecar, and those of a Takeout that have none.
  package var withSidecar = 0
  package var withoutSidecar = 0
  /// The sidecars that have no picture, and those that cannot be read.
  package var withoutPicture = 0
  package var unreadable = 0
  /// The pictures that are less protected than their sidecars, and so were given nothing.
  package var withheld = 0
  package var albums = 0
  /// The albums' copies of pictures that the vault has in another folder.
  package var copies = 0
  /// Those of them that had been stored before, and are in the trash now.
  package var trashedCopies = 0
  /// The pictures that went to the trash, as they were in that of Google Photos.
  package var trashed = 0
  package var archived = 0

  package init() {}

  package var sentences: [String] {
    let all: [(count: Int, one: String, many: String)] = [
      (withSidecar, "picture has a sidecar", "pictures have a sidecar"),
      (albums, "album was found", "albums were found"),
      (
        copies, "copy in an album is of a picture that the vault has, which is kept once",
        "copies in albums are of pictures that the vault has, which are kept once"
      ),
      (
        trashedCopies, "such copy was stored earlier, and went to the trash",
        "such copies were stored earlier, and went to the trash"
      ),
      (
        trashed, "picture from Google's trash is in the trash here, for 30 days",
        "pictures from Google's trash are in the trash here, for 30 days"
      ),
      (
        archived, "archived picture has the tag 'archived'",
        "archived pictures have the tag 'archived'"
      ),
      (withoutSidecar, "picture has no sidecar", "pictures have no sidecar"),
      (withoutPicture, "sidecar has no picture", "sidecars have no picture"),
      (unreadable, "sidecar cannot be read", "sidecars cannot be read"),
      (
        withheld, "picture is less protected than its sidecar, and was given nothing from it",
        "pictures are less protected than their sidecars, and were given nothing from them"
      ),
    ]
    return all.filter { $0.count > 0 }.map { "\($0.count) \($0.count == 1 ? $0.one : $0.many)." }
  }
}
