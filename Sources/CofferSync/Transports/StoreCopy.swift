import CofferBlocks
import CofferSystem

/// A folder with a copy of a store or of a remote, to get blocks from. Those in a store's room go by
/// the paths that they have at a remote.
package struct StoreCopy: FileSource {
  private let outside: FolderFiles
  private let room: Room

  package init(_ top: FilePath, geometry: Geometry, files: any FileLayer) {
    outside = FolderFiles(top, files: files)
    room = Room(in: top, blockSize: geometry.blockSize, files: files)
  }

  package var name: String { outside.name }
  package var isLastResort: Bool { outside.isLastResort }

  package func list() throws -> [RemoteFile] {
    let inRoom = try room.blockNames().compactMap(BlockName.init(fileName:))
    return try outside.list() + inRoom.map { RemoteFile(path: $0.path, size: room.blockSize) }
  }

  package func get(_ wanted: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws {
    for file in wanted {
      let inRoom = BlockName(leading: file.path).map {
        RemoteFile(path: $0.pathInRoom, size: file.size)
      }
      try outside.get([file] + (inRoom.map { [$0] } ?? [])) { try take(file, $1) }
    }
  }
}
