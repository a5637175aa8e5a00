import CofferModel
import CofferSystem

/// A file of a remote or an archive.
package struct RemoteFile: Hashable, Sendable {
  /// From the top of the remote, such as `blocks/3f/3f09…`.
  package let path: String
  package let size: Int

  package init(path: String, size: Int) {
    self.path = path
    self.size = size
  }

  package var isAtTop: Bool { !path.utf8.contains(.slash) }
}

/// Somewhere that the files of a store can be read from. Several threads use it at once.
package protocol FileSource: Sendable {
  /// What messages call it.
  var name: String { get }

  /// Whether the sound pages of a damaged block are worth keeping, as no better copy will come.
  var isLastResort: Bool { get }

  /// The files at the top and in the folders of `blocks`. A place that is not there has none.
  func list() throws -> [RemoteFile]

  /// Passes on the bytes of each file. One that has gone, or has grown, is passed over.
  func get(_ files: [RemoteFile], take: (RemoteFile, [UInt8]) throws -> Void) throws
}

/// All that sync asks of a remote. Nothing that it answers is trusted.
package protocol RemoteFiles: FileSource {
  /// Makes the place, if it is not there yet.
  func prepare() throws

  /// The files at the top alone. A place that is not there has none.
  func listTop() throws -> [RemoteFile]

  /// Those of some files that are there. It lists no folder.
  func find(_ paths: [String]) throws -> [RemoteFile]

  /// Stores files in place of any of the same names. They are durable on return.
  ///
  /// - Parameter contents: Gives each file's bytes, or nil to leave it out.
  func put(_ paths: [String], contents: (String) throws -> [UInt8]?) throws

  /// One that is already gone is no error.
  func delete(_ paths: [String]) throws

  /// The same for files that lead to a key: where the storage would keep a copy, and lets that be
  /// removed, it goes too.
  func erase(_ paths: [String]) throws
}

extension RemoteFiles {
  package var isLastResort: Bool { false }

  package func erase(_ paths: [String]) throws { try delete(paths) }
}

/// Reaches the remote that a target names.
package typealias Connector = @Sendable (_ target: Name) throws -> any RemoteFiles
