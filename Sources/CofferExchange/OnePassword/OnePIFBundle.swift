import CofferCodecs
import CofferModel
import CofferSystem

/// The files of a 1PIF export: its data, and `attachments/ID OF AN ITEM/NAME`.
struct OnePIFBundle {
  struct Attachment {
    /// From the export's top.
    let path: String
    let read: () throws -> Payload

    var name: String? { path.folderNames().last }
  }

  private static let dataName = "data.1pif"

  let data: ImportFile
  /// By the folder that they are in.
  private var unclaimed: [String: [Attachment]]

  /// Those that no item has taken.
  var attachments: [Attachment] { unclaimed.values.joined().sorted { $0.path < $1.path } }

  /// Whether a folder or a ZIP archive is one.
  static func recognizes(_ file: ImportFile) -> Bool {
    guard let folder = file.folder else { return packedData(in: file) != nil }
    return (try? DiskFiles().status(of: folder.appending(dataName), followingLinks: true)) != nil
  }

  init(_ file: ImportFile, _ importer: Importer) throws {
    var all: [Attachment] = []
    if let entry = Self.packedData(in: file) {
      data = try importer.unpack(entry, from: file)
      // A Mac adds files of its own to an archive.
      all = file.entries.filter {
        $0.path != entry.path && !$0.path.hasPrefix("__MACOSX/") && $0.name != ".DS_Store"
      }.map { entry in Attachment(path: entry.path) { try importer.payload(entry, in: file) } }
    } else if let folder = file.folder {
      guard Self.recognizes(file) else { throw CofferError.notThatFormat }
      data = try ImportFile(at: folder.appending(Self.dataName), until: importer.options.stop)
      data.encoding = file.encoding
      all = try Self.attachments(in: folder, until: importer.options.stop)
    } else if let folder = file.folderAround, file.name.folderNames().last == Self.dataName {
      (data, all) = (file, try Self.attachments(in: folder, until: importer.options.stop))
    } else {
      data = file
    }
    unclaimed = Dictionary(grouping: all) { $0.path.folderNames().dropLast().last ?? "" }
  }

  mutating func takeAttachments(of id: String) -> [Attachment] {
    id.nonEmpty.flatMap { unclaimed.removeValue(forKey: $0) } ?? []
  }

  /// At the top of an archive, or in one folder. Any deeper, it is another export's attachment.
  private static func packedData(in file: ImportFile) -> ZipArchive.PackedFile? {
    file.entries.first {
      $0.name.hasSuffix(".1pif") && $0.path.folderNames().count <= 2
        && !$0.path.hasPrefix("__MACOSX/")
    }
  }

  /// No link is followed, so an export cannot bring in a file from elsewhere.
  private static func attachments(in export: FilePath, until stop: Cancellation) throws
    -> [Attachment]
  {
    let disk = DiskFiles()
    func gather(_ path: FilePath, named name: String) throws -> [Attachment] {
      switch try disk.status(of: path, followingLinks: false)?.kind {
      case .folder:
        return try disk.list(path).sorted { $0.lexicographicallyPrecedes($1) }
          .filter { $0[...].text != ".DS_Store" }
          .flatMap { try gather(path.appending($0), named: "\(name)/\($0[...].text)") }
      case .file:
        // Each is opened when it is read, since there may be more than a process may hold open.
        return [
          Attachment(path: name) {
            try Payload { try ImportFile(at: path, until: stop).region().stream() }
          }
        ]
      case nil: return []
      default:
        return [
          Attachment(path: name) {
            throw CofferError(
              .invalid, "Its attachment is a link or a device. Put the file itself in its place.")
          }
        ]
      }
    }
    return try gather(export.appending("attachments"), named: "attachments")
  }
}
