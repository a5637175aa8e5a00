import CofferKit

extension Route {
  /// The requests that put pictures in order.
  static let ofAlbums = [
    Route(ChangePictures.self),
    Route(ListAlbums.self),
    Route(ListAlbumFiles.self),
    Route(RenameAlbum.self),
    Route(FindDuplicates.self),
    Route(KeepOneCopy.self),
  ]
}
